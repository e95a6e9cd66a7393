package number

import "time"

// AppendTime appends the time that is count ticks after the start of 1970, as
// ISO 8601 has it. If a tick is a day, it is a date alone.
func AppendTime(dst []byte, count int64, tick time.Duration) []byte {
	layout := "2006-01-02T15:04:05.999999999"
	if tick == 24*time.Hour {
		layout = time.DateOnly
	}
	if perSecond := int64(time.Second / tick); perSecond > 0 {
		return time.Unix(count/perSecond, count%perSecond*int64(tick)).UTC().AppendFormat(dst, layout)
	}
	return time.Unix(count*int64(tick/time.Second), 0).UTC().AppendFormat(dst, layout)
}
