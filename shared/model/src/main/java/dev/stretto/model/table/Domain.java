package dev.stretto.model.table;

import dev.stretto.model.plan.Expr.Literal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A superset of the values of one column that matter.
 *
 * @param low inclusive; null if unbounded
 * @param high inclusive; null if unbounded
 * @param values if not null, no other non-NULL value matters
 */
public record Domain(
    @Nullable Literal low,
    @Nullable Literal high,
    @Nullable List<Literal> values,
    boolean nullAllowed) {}
