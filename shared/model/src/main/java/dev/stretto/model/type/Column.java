package dev.stretto.model.type;

/** A column as users name it: of a table, or of a result. */
public record Column(String name, Type type) {}
