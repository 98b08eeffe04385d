package dev.stretto.dispatch.access;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Presto's password file: a line for each user, with a bcrypt or PBKDF2 hash after a colon. */
public final class PasswordFile {
  private static final Pattern BCRYPT = Pattern.compile("\\$2[aby]\\$\\d\\d\\$[./A-Za-z0-9]{53}");
  private static final Pattern PBKDF2 =
      Pattern.compile("([1-9]\\d{0,8}):((?:\\p{XDigit}{2})+):((?:\\p{XDigit}{2})+)");

  private final Map<String, Predicate<String>> checks = new LinkedHashMap<>();

  /** Throws an {@link IllegalArgumentException} that names the first bad line. */
  public PasswordFile(String text) {
    List<String> lines = text.replace("\uFEFF", "").lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      String[] parts = lines.get(i).split(":", 2);
      Predicate<String> check = parts.length == 2 ? checkFor(parts[1]) : null;
      if (check == null) {
        throw new IllegalArgumentException(
            "line " + (i + 1) + " is not a user, a colon and a bcrypt or PBKDF2 hash");
      }
      if (checks.put(parts[0], check) != null) {
        throw new IllegalArgumentException("line " + (i + 1) + " repeats the user " + parts[0]);
      }
    }
    if (checks.isEmpty()) {
      throw new IllegalArgumentException("it names no user");
    }
  }

  /** Slow by design. An unknown user costs as much as a known one. */
  boolean accepts(String user, String password) {
    return checks.getOrDefault(user, checks.values().iterator().next()).test(password)
        && checks.containsKey(user);
  }

  private static @Nullable Predicate<String> checkFor(String hash) {
    if (BCRYPT.matcher(hash).matches()) {
      return password ->
          BCrypt.verifyer(null, LongPasswordStrategies.truncate(BCrypt.Version.VERSION_2Y))
              .verify(password.toCharArray(), hash)
              .verified;
    }
    Matcher parts = PBKDF2.matcher(hash);
    if (!parts.matches()) {
      return null;
    }
    int iterations = Integer.parseInt(parts.group(1));
    byte[] salt = HexFormat.of().parseHex(parts.group(2));
    byte[] expected = HexFormat.of().parseHex(parts.group(3));
    // The format does not say which digest made the hash; files in use have either.
    return password ->
        Stream.of("PBKDF2WithHmacSHA256", "PBKDF2WithHmacSHA1")
            .anyMatch(
                algorithm ->
                    MessageDigest.isEqual(
                        expected,
                        derive(
                            algorithm,
                            new PBEKeySpec(
                                password.toCharArray(), salt, iterations, expected.length * 8))));
  }

  private static byte[] derive(String algorithm, PBEKeySpec spec) {
    try {
      return SecretKeyFactory.getInstance(algorithm).generateSecret(spec).getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
