package dev.stretto.scheduler.query;

import dev.stretto.model.message.Dispatching;
import dev.stretto.scheduler.cluster.WorkerLink;
import dev.stretto.scheduler.split.SplitLister;
import java.util.function.Consumer;

/** All that scheduling touches outside itself, apart from time. A simulation supplies its own. */
public record Surroundings(
    WorkerLink workers, OutputReader outputs, SplitLister splits, Consumer<Dispatching> dispatch) {}
