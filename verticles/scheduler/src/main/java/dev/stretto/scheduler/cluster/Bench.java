package dev.stretto.scheduler.cluster;

/**
 * How long a worker sits out after it has let a task down. One bad moment, such as a cold start,
 * costs it little; a worker that stays slow is tried less and less often. Times are in beats.
 */
final class Bench {
  private static final long FIRST_SPELL = 5;
  private static final long LONGEST_SPELL = 160;
  private static final long FORGIVEN_AFTER = 60;

  private long spell;
  private long until;

  void faultAt(long beat) {
    if (!holdsAt(beat)) {
      boolean relapse = spell > 0 && beat < until + FORGIVEN_AFTER;
      spell = relapse ? Math.min(2 * spell, LONGEST_SPELL) : FIRST_SPELL;
      until = beat + spell;
    }
  }

  boolean holdsAt(long beat) {
    return beat < until;
  }
}
