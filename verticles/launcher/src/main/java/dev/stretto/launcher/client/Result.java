package dev.stretto.launcher.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A statement's whole answer, with values as the client protocol encodes them. */
public record Result(String queryId, List<Page.ResultColumn> columns, List<List<JsonNode>> rows) {}
