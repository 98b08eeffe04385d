-- Over TPC-H's lineitem, lineitem_csv (the same rows as CSV) and orders_small (orders as 20,000 files).

-- name: csv-aggregate
SELECT l_returnflag, l_linestatus, count(*), sum(l_quantity), max(l_shipdate) FROM lineitem_csv GROUP BY 1, 2;

-- name: csv-filter
SELECT count(*) FROM lineitem_csv WHERE l_comment LIKE '%furiously%' AND l_shipmode = 'AIR';

-- name: small-files
SELECT o_orderstatus, count(*), sum(o_totalprice) FROM orders_small GROUP BY 1;

-- name: create-table-as
CREATE TABLE copy_${unique} WITH (format = 'PARQUET') AS SELECT * FROM lineitem;
