package dev.stretto.dispatch.query;

import dev.stretto.dispatch.admission.Applicant;
import dev.stretto.model.session.Session;
import java.util.List;
import java.util.Map;

/** A statement as a client sent it. */
public record Submission(Session session, Applicant applicant) {
  public String sql() {
    return applicant.sql();
  }

  /** About how much memory its text takes. */
  long textSize() {
    long size = sql().length();
    for (Map<String, String> texts : List.of(session.preparedStatements(), session.properties())) {
      for (Map.Entry<String, String> entry : texts.entrySet()) {
        size += entry.getKey().length() + entry.getValue().length();
      }
    }
    return size;
  }
}
