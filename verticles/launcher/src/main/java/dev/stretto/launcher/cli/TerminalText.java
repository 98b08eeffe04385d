package dev.stretto.launcher.cli;

import java.util.List;
import java.util.regex.Pattern;

/** Makes users' text safe to show on a terminal, and measures it. */
final class TerminalText {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
  private static final Pattern ZERO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");
  private static final Pattern DOUBLE_WIDTH =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHangul}\\u3000-\\u30FF\\uFF01-\\uFF60\\x{1F300}-\\x{1FAFF}]");

  private TerminalText() {}

  /** Spells out control characters, which could otherwise move the cursor or retitle the window. */
  static String oneLine(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(control -> "\\\\x%02x".formatted((int) control.group().charAt(0)));
  }

  static List<String> lines(String text) {
    return text.replace("\t", "    ").lines().map(TerminalText::oneLine).toList();
  }

  static int width(String text) {
    if (text.chars().allMatch(character -> character < 0x80)) {
      return text.length();
    }
    return text.codePointCount(0, text.length())
        + (int)
            (DOUBLE_WIDTH.matcher(text).results().count()
                - ZERO_WIDTH.matcher(text).results().count());
  }
}
