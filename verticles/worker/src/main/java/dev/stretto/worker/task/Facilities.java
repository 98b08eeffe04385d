package dev.stretto.worker.task;

import dev.stretto.catalog.Catalogs;
import dev.stretto.engine.instance.Engine;
import dev.stretto.exchange.Exchange;
import dev.stretto.worker.slot.Slots;

/** What all of a worker's tasks share. */
public record Facilities(Engine engine, Exchange exchange, Catalogs catalogs, Slots slots) {}
