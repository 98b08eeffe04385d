package dev.stretto.catalog.files.write;

import dev.stretto.catalog.files.format.Opaque;
import dev.stretto.model.table.WriteHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write's state.
 *
 * @param write names its folder in the work area
 * @param folder the name of the table's folder
 * @param tableId for an insert, that of the table's manifest when the write began, if it had one
 */
record Target(
    String write,
    String folder,
    boolean create,
    @Nullable String tableId,
    List<String> partitionedBy) {
  static Target of(WriteHandle write) {
    return Opaque.read(write.table().state(), Target.class);
  }
}
