package dev.stretto.scheduler.query;

import dev.stretto.scheduler.stage.StageRun;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Stages that stream into each other, and so run together.
 *
 * @param children the roots of the sections that must finish first
 */
record Section(StageRun root, List<StageRun> stages, List<StageRun> children) {

  /** All sections of the plan as it now stands, depth first. A shared one is listed once. */
  static List<Section> cut(StageRun queryRoot) {
    Map<StageRun, Section> sections = new LinkedHashMap<>();
    cut(queryRoot, sections);
    return List.copyOf(sections.values());
  }

  private static void cut(StageRun root, Map<StageRun, Section> sections) {
    if (!sections.containsKey(root)) {
      Section section = new Section(root, new ArrayList<>(), new ArrayList<>());
      section.include(root);
      sections.put(root, section);
      section.children().forEach(child -> cut(child, sections));
    }
  }

  private void include(StageRun stage) {
    stages.add(stage);
    stage.joinSection(root.id());
    for (StageRun producer : stage.inputs().producers()) {
      if (producer.plan().materialized()) {
        children.add(producer);
      } else {
        include(producer);
      }
    }
  }
}
