-- Shapes that TPC-H lacks, over its tables.

-- name: window-rank
SELECT count(*), sum(o_totalprice) FROM (
  SELECT o_totalprice, rank() OVER (PARTITION BY o_custkey ORDER BY o_totalprice DESC) AS place FROM orders
) WHERE place <= 3;

-- name: window-running-sum
SELECT max(running) FROM (
  SELECT sum(l_quantity) OVER (PARTITION BY l_suppkey ORDER BY l_shipdate, l_orderkey, l_linenumber
    ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) AS running
  FROM lineitem WHERE l_shipdate >= DATE '1997-01-01'
);

-- name: distinct-count
SELECT count(DISTINCT l_partkey) FROM lineitem;

-- name: distinct-counts-by-group
SELECT l_shipmode, count(DISTINCT l_suppkey), count(DISTINCT l_partkey), count(*) FROM lineitem GROUP BY l_shipmode;

-- name: many-groups
SELECT count(*), max(total) FROM (
  SELECT l_partkey, l_suppkey, sum(l_quantity) AS total FROM lineitem GROUP BY l_partkey, l_suppkey
);

-- name: rollup
SELECT l_returnflag, l_shipmode, year(l_shipdate), sum(l_extendedprice), count(*)
FROM (SELECT l_returnflag, l_shipmode, l_shipdate, l_extendedprice FROM lineitem)
GROUP BY year(l_shipdate), ROLLUP (l_returnflag, l_shipmode);

-- name: skewed-join
SELECT o_orderpriority, count(*), sum(l_quantity)
FROM lineitem JOIN orders ON CASE WHEN l_linenumber <= 3 THEN 1 ELSE l_orderkey END = o_orderkey
GROUP BY o_orderpriority;

-- name: left-join
SELECT p_brand, count(*), count(l_orderkey)
FROM part LEFT JOIN lineitem ON p_partkey = l_partkey AND l_quantity > 48 GROUP BY p_brand;

-- name: full-join
SELECT count(*), count(c_custkey), count(o_orderkey)
FROM (SELECT * FROM customer WHERE c_acctbal > 3000) c FULL JOIN orders ON c_custkey = o_custkey;

-- name: top-n
SELECT l_orderkey, l_linenumber, l_extendedprice, l_comment FROM lineitem
ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 100;

-- name: text
SELECT upper(substr(o_comment, 1, 2)), count(*), max(length(o_comment)) FROM orders
WHERE regexp_like(o_comment, 'final.*(deposits|accounts)') GROUP BY 1;
