package dev.stretto.model.plan;

public record SortKey(Expr.Symbol symbol, boolean descending, boolean nullsFirst) {}
