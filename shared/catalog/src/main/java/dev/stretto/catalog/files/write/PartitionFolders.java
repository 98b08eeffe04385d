package dev.stretto.catalog.files.write;

import com.google.common.base.Splitter;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.folder.HiveNames;
import dev.stretto.catalog.files.folder.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Spells partitions as a table's folders already do. Other programs keep a key's case and escape
 * other characters, and would take a second spelling for another partition or another column.
 */
final class PartitionFolders {
  private final Path table;

  /** For a folder, the names of the partitions in it, by Stretto's spelling of them. */
  private final Map<Path, Map<String, String>> listed = new HashMap<>();

  PartitionFolders(Path table) {
    this.table = table;
  }

  /** Both paths are relative to the table's folder. */
  Path respell(String partition) throws IOException {
    Path spelled = Path.of("");
    // The partition's own folder for as long as it has one, and then a neighbour's.
    Path model = table;
    for (String level : Splitter.on('/').omitEmptyStrings().split(partition)) {
      Map<String, String> names = names(model);
      String key = level.substring(0, level.indexOf('=') + 1);
      String name = names.get(level);
      String neighbour =
          name != null
              ? name
              : names.entrySet().stream()
                  .filter(each -> each.getKey().startsWith(key))
                  .map(Map.Entry::getValue)
                  .findFirst()
                  .orElse(level);
      spelled =
          spelled.resolve(
              name != null
                  ? name
                  : neighbour.substring(0, neighbour.indexOf('=') + 1)
                      + level.substring(key.length()));
      model = model.resolve(neighbour);
    }
    return spelled;
  }

  private Map<String, String> names(Path folder) throws IOException {
    Map<String, String> names = listed.get(folder);
    if (names == null) {
      names = new LinkedHashMap<>();
      for (String name : Files.isDirectory(folder) ? Listing.names(folder) : List.<String>of()) {
        if (!FileName.hidden(name)
            && Files.isDirectory(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          names.putIfAbsent(HiveNames.respell(name), name);
        }
      }
      listed.put(folder, names);
    }
    return names;
  }
}
