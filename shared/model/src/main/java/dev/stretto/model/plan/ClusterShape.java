package dev.stretto.model.plan;

/** The workers that can take tasks, and the sum of their slots. */
public record ClusterShape(int workers, int slots, long smallestWorkerMemoryBytes) {}
