"""Writes the binary tables in this folder, with the programs that users write them with."""

import datetime
import decimal
import uuid

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = np.array([[1500, 300.5, 0.25], [2000, np.nan, -0.125], [3, 1024, 0.5]])
frame = pd.DataFrame(ROWS, columns=["P", "T", "x"])

np.save("same_plain.npy", ROWS)
np.save("same_fortran_f4.npy", np.asfortranarray(ROWS, dtype=">f4"))
np.save("same_half.npy", ROWS.astype("f2"))
records = frame.assign(**{"θ_{1}'s": 1}).to_records(index=False)
np.save(
    "same_records.npy",
    records.astype([("P", "<i2"), ("T", "<f8"), ("x", "<f4"), ("θ_{1}'s", "<U2")]),
)
frame.to_parquet("same_pandas.parquet", row_group_size=2)
pd.DataFrame(ROWS).rename(columns=str).to_parquet("same_numbered.parquet", compression="gzip")
pl.from_pandas(frame).with_columns(
    pl.col("P").cast(pl.Int32), pl.col("x").cast(pl.String)
).write_parquet("same_polars.parquet")
frame.to_excel("same_pandas.xlsx")

when = datetime.datetime(2024, 2, 29, 13, 5)
book = openpyxl.Workbook()
book.active.append(["Notes on the runs"])
sheet = book.create_sheet("runs")
for row in (
    ["Runs of May"],
    [],
    [None, "P", "T", "x", "day", "at", "good"],
    [None, "kPa", "K", "-"],
):
    sheet.append(row)
for p, t, x in ROWS:
    sheet.append([None, p / 1000, "#N/A" if np.isnan(t) else t, x, when.date(), when, True])
    sheet.cell(sheet.max_row, 3).number_format = '0 "K"'
    sheet.cell(sheet.max_row, 4).number_format = "0%"
book.save("same_formatted.xlsx")
book.copy_worksheet(sheet).title = "again"
book.save("two_sheets.xlsx")

kinds = {
    "P": [1.0, 2.0],
    "T": [3.0, 4.0],
    "x": [5.0, 6.0],
    "id": pa.array([2**64 - 1, None], pa.uint64()),
    "code": ["007", ""],
    "good": [True, False],
    "day": [when.date(), None],
    "at": pa.array([when, None], pa.timestamp("us", "UTC")),
    "cost": [decimal.Decimal("-1.50"), None],
    "whole": [1.0, np.inf],
}
pq.write_table(pa.table(kinds), "kinds.parquet", data_page_version="2.0")
pq.write_table(pa.table({"P": [1.0], "T": [2.0], "x": [3.0], "trace": [[1, 2]]}), "lists.parquet")
np.save("objects.npy", np.array([[1, "a", None]]))
np.save("cube.npy", np.zeros((2, 1, 3)))

keys = pa.array([uuid.UUID(int=65).bytes, None, None], pa.uuid())
indexed = pa.Table.from_pandas(frame.set_axis(pd.RangeIndex(5, 10, 2, name="run")))
pq.write_table(indexed.append_column("key", keys), "same_indexed.parquet", row_group_size=2)
pd.DataFrame(ROWS, index=range(3, 6)).rename(columns=str).to_parquet("same_sliced.parquet")

marks = pd.DataFrame({"P": [decimal.Decimal("1.234")], "T": ["1.234"], "x": ["1,234"]})
marks.to_parquet("marks.parquet")
marks.astype({"P": float}).to_excel("marks.xlsx", index=False)

shown = {
    "P": (1, "General"),
    "T": (2, "0.00"),
    "x": (0.123, "0.0%"),
    "at": (datetime.time(13, 5, 7), "h:mm AM/PM"),
    "took": (datetime.timedelta(hours=30, seconds=7.5), "[h]:mm"),
    "month": (when.date(), "mm/yy"),
    "stamp": (when.date(), "yyyymmdd"),
    "score": (3.5, '0.0 "marks"'),
    "share": (0.07, "0%"),
    "id": ("12345678901234567890", "General"),
}
book = openpyxl.Workbook()
book.active.append(list(shown))
for column, (value, form) in enumerate(shown.values(), 1):
    book.active.cell(2, column, value).number_format = form
book.active["L2"] = "note"
book.save("shown.xlsx")
