package dev.stretto.catalog.files.scan;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.stretto.catalog.files.scan.Pieces.Piece;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.table.SplitGroup;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a scan into splits of like weight as they are asked for: runs of row groups, or of files.
 */
public final class FileSplits extends AbstractIterator<SplitGroup> {
  private final Scan scan;
  private final long target;
  private final Iterator<Pruner.Wanted> wanted;

  /** Leaves out the snapshot's files before the first. */
  public FileSplits(Snapshot snapshot, int firstFile, Scan scan) {
    Pruner pruner = new Pruner(snapshot, scan);
    List<Snapshot.Member> members = snapshot.members().subList(firstFile, snapshot.files());
    this.scan = scan;
    this.target = Pruner.splitWeight(pruner.weight(members));
    this.wanted =
        Iterators.concat(
            Iterators.transform(members.iterator(), member -> pruner.wanted(member).iterator()));
  }

  @Override
  protected @Nullable SplitGroup computeNext() {
    List<Piece> pieces = new ArrayList<>();
    long weight = 0;
    while (wanted.hasNext() && (pieces.isEmpty() || weight < target)) {
      Pruner.Wanted next = wanted.next();
      Piece.append(pieces, next.piece());
      weight += next.weight();
    }
    return pieces.isEmpty()
        ? endOfData()
        : SplitGroup.anywhere(List.of(new Pieces(pieces, null).split(scan)), weight);
  }
}
