package dev.stretto.scheduler.stage;

import dev.stretto.model.id.QueryId;
import dev.stretto.model.session.Session;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.scheduler.cluster.Share;
import dev.stretto.scheduler.event.Turns;
import dev.stretto.scheduler.split.SplitListings;

/** What all stages of one query share. */
public record QueryContext(
    QueryId id,
    Session session,
    SchedulerSettings settings,
    Turns turns,
    Share share,
    TaskCommands commands,
    SplitListings listings,
    Recovery recovery,
    Retention retention,
    ProgressReporter progress) {}
