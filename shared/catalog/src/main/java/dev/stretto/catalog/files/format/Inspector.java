package dev.stretto.catalog.files.format;

import dev.stretto.catalog.files.folder.DataFile;
import java.util.List;
import java.util.Optional;

/** Looks inside one table's files, some at a time. */
public interface Inspector {
  void add(List<DataFile> files);

  /** One for each file added so far, empty if it is blank. Later files may change earlier ones'. */
  List<Optional<Content>> contents();
}
