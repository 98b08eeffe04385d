package dev.stretto.model.task;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;

/**
 * Where an attempt's output is kept.
 *
 * @param uri the base of the node's exchange server
 */
public record OutputLocation(AttemptId attempt, NodeId node, String uri) {}
