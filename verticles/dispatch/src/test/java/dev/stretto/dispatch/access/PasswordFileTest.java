package dev.stretto.dispatch.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import at.favre.lib.crypto.bcrypt.BCrypt;
import org.junit.jupiter.api.Test;

class PasswordFileTest {
  @Test
  void checksBcryptHashes() {
    String hash = BCrypt.with(BCrypt.Version.VERSION_2Y).hashToString(4, "pä:ss".toCharArray());
    PasswordFile file = new PasswordFile("\uFEFF# users\r\n\r\nann:" + hash + "\r\n");

    assertThat(file.accepts("ann", "pä:ss")).isTrue();
    assertThat(file.accepts("ann", "x".repeat(100))).isFalse();
    assertThat(file.accepts("bob", "pä:ss")).isFalse();
  }

  @Test
  void checksPbkdf2HashesOfEitherDigest() {
    PasswordFile file =
        new PasswordFile(
            """
        sha1:2:73616c74:ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957
        sha256:2:73616c74:ae4d0c95af6b46d32d0adff928f06dd02a303f8ef3c251dfd6e2d85a95474c43
        """);

    assertThat(file.accepts("sha1", "password")).isTrue();
    assertThat(file.accepts("sha256", "password")).isTrue();
    assertThat(file.accepts("sha256", "")).isFalse();
  }

  @Test
  void namesABadLineWithoutShowingIt() {
    assertThatThrownBy(() -> new PasswordFile("\nann:secret"))
        .hasMessageStartingWith("line 2 ")
        .hasMessageNotContaining("secret");
  }
}
