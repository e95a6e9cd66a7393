package xlsx

import (
	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// These built-in formats stand for all that mean the same.
const (
	general = 0
	percent = 9  // 0%
	date    = 22 // m/d/yy h:mm
	clock   = 46 // [h]:mm:ss
)

// simplifyStyles gives each style one of those formats, so that a cell as shown
// says plainly what it holds. It reports whether any is not general.
func simplifyStyles(file *excelize.File) (styled bool) {
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return false
	}
	custom := map[int]int{}
	if file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = customMeaning(format.FormatCode)
		}
	}
	file.Styles.NumFmts = nil
	for _, style := range file.Styles.CellXfs.Xf {
		if id := style.NumFmtID; id != nil {
			meaning, ok := custom[*id]
			if !ok {
				meaning = builtInMeaning(*id)
			}
			*id, styled = meaning, styled || meaning != general
		}
	}
	return styled
}

// builtInMeaning follows ECMA-376, part 1, 18.8.30.
func builtInMeaning(id int) int {
	switch {
	case id == 9, id == 10:
		return percent
	case id >= 18 && id <= 21, id == 32, id == 33, id >= 45 && id <= 47:
		return clock
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return date
	}
	return general
}

func customMeaning(code string) int {
	const longest = 1024 // Excel allows 255 characters
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), longest)])
	if len(sections) == 0 {
		return general
	}
	meaning := general
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypePercent:
			return percent
		case nfp.TokenTypeElapsedDateTimes:
			return clock
		case nfp.TokenTypeDateTimes:
			switch token.TValue[0] | 0x20 {
			case 'h', 's', 'a':
				meaning = clock
			case 'm': // a month, unless there are hours or seconds
				meaning = max(meaning, date)
			default:
				return date
			}
		}
	}
	return meaning
}
