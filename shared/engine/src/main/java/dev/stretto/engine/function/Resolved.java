package dev.stretto.engine.function;

import dev.stretto.model.type.Type;
import java.util.List;
import java.util.Map;

/**
 * The overload that a call means.
 *
 * @param parameters the type to which each argument is cast; for a lambda, its body
 * @param lambdaParameters by the position of each lambda, its parameters' types
 */
public record Resolved(
    Declaration declaration,
    List<Type> parameters,
    Map<Integer, List<Type>> lambdaParameters,
    Type result) {}
