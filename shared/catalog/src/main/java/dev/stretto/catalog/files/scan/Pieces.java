package dev.stretto.catalog.files.scan;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.Split;
import dev.stretto.model.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A split's detail.
 *
 * @param keys in a grouped stage, the only rows to read from the pieces
 */
record Pieces(List<Piece> pieces, @Nullable KeyRange keys) {
  /**
   * A run of one file's rows, from {@code firstRow} up to {@code endRow}.
   *
   * @param partition a value for each of the table's partition keys
   * @param fileRows how many rows the file has
   * @param wantedRows how many of them are in row groups that the scan's constraint allows
   * @param text where the rows are, in a text file that has been cut
   */
  record Piece(
      DataFile file,
      int shape,
      List<@Nullable String> partition,
      long firstRow,
      long endRow,
      long fileRows,
      long wantedRows,
      @Nullable ByteRange text) {
    long rows() {
      return endRow - firstRow;
    }

    /** Its share of the file, by rows. */
    long bytes() {
      return Math.round((double) file.size() * rows() / Math.max(1, fileRows));
    }

    Piece whole() {
      return new Piece(file, shape, partition, 0, fileRows, fileRows, wantedRows, null);
    }

    /** Lengthens the last piece instead, if this one follows it in the same Parquet file. */
    static void append(List<Piece> pieces, Piece next) {
      Piece last = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
      if (last != null
          && last.text == null
          && last.endRow == next.firstRow
          && last.whole().equals(next.whole())) {
        pieces.set(
            pieces.size() - 1,
            new Piece(
                last.file,
                last.shape,
                last.partition,
                last.firstRow,
                next.endRow,
                last.fileRows,
                last.wantedRows,
                null));
      } else {
        pieces.add(next);
      }
    }
  }

  /**
   * Integers or epoch days from {@code low} up to {@code end}. An absent bound is open, and NULL is
   * in the range that is open below.
   *
   * @param nulls whether any key may be NULL; asking for them keeps DuckDB from skipping row groups
   */
  record KeyRange(@Nullable Long low, @Nullable Long end, boolean dates, boolean nulls) {
    Optional<String> predicate(String key) {
      if (low == null) {
        return Optional.ofNullable(end)
            .map(bound -> key + " < " + literal(bound))
            .map(below -> nulls ? "(" + below + " OR " + key + " IS NULL)" : below);
      }
      return Optional.of(
          key + " >= " + literal(low) + (end == null ? "" : " AND " + key + " < " + literal(end)));
    }

    private String literal(long bound) {
      return dates
          ? SqlText.literal(new Literal(Type.DATE, LocalDate.ofEpochDay(bound).toString()))
          : Long.toString(bound);
    }
  }

  Split split(Scan scan) {
    return new Split(scan.id(), "file://" + pieces.get(0).file().path(), Opaque.write(this));
  }
}
