import polars
import widen

loaded = widen.load("day*.csv", "orders")  # each file once, however often this runs
print(loaded)  # in a notebook: tables of the changes, the rescued values and the advice
if loaded.summary["rescued"]:
    widen.retype("orders", "price STRING")  # takes "on request" back into its column
print(polars.DataFrame(widen.read_table("orders")))

upload = widen.read(b"id;price\n7;2,50\n", format="csv")
print(upload.schema)
fitted = widen.cast(polars.DataFrame({"id": [8, 2**40]}), "id INT")  # the second is rescued
widen.append(fitted, "small_ids")
print(polars.DataFrame(widen.sql("SELECT count(id) AS ids FROM small_ids", warehouse=".")))
