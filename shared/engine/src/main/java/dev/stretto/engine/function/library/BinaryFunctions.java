package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Binaries;
import dev.stretto.engine.function.library.eval.Hashes;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Functions of varbinary: slicing, encodings and hashes. */
final class BinaryFunctions extends LibraryChapter {
  BinaryFunctions() {
    super("Binary");
    scalar("length(varbinary) -> bigint", "octet_length($0)").neverFails();
    scalar("concat(varbinary, varbinary...) -> varbinary", StringFunctions::concatenation)
        .neverFails();
    scalar("substr(varbinary, bigint) -> varbinary", BinaryFunctions::substring).neverFails();
    scalar("substr(varbinary, bigint, bigint) -> varbinary", BinaryFunctions::substring)
        .neverFails();
    computed("reverse(varbinary) -> varbinary", a -> Binaries.reverse(bytes(a, 0)));
    for (String name : List.of("lpad", "rpad")) {
      computed(
          name + "(varbinary, bigint, varbinary) -> varbinary",
          a -> Binaries.pad(bytes(a, 0), a.bigint(1), bytes(a, 2), name.equals("lpad")));
    }
    textEncodings();
    numberEncodings();
    hashes();
  }

  private static String substring(Invocation call) {
    return ArrayFunctions.slice("octet_length($0)", call.size() == 3 ? "$2" : "octet_length($0)");
  }

  private void textEncodings() {
    cast("(varchar) -> varbinary", "encode($0)").neverFails();
    scalar("to_utf8(varchar) -> varbinary", "encode($0)").neverFails();
    scalar("from_utf8(varbinary) -> varchar", "java_from_utf8(hex($0), chr(65533))").neverFails();
    scalar("from_utf8(varbinary, varchar) -> varchar", "java_from_utf8(hex($0), $1)");
    scalar(
        "from_utf8(varbinary, bigint) -> varchar",
        call -> "java_from_utf8(hex($0), " + StringFunctions.character(call, "$1") + ")");
    helper(
        "java_from_utf8(varchar, varchar) -> varchar",
        a -> Binaries.fromUtf8(bytes(a, 0), a.text(1)));
    scalar("to_hex(varbinary) -> varchar", "hex($0)").neverFails();
    scalar("to_base64(varbinary) -> varchar", "base64($0)").neverFails();
    scalar("to_base64url(varbinary) -> varchar", "translate(base64($0), '+/', '-_')").neverFails();
    computed("to_base32(varbinary) -> varchar", a -> Binaries.toBase32(bytes(a, 0)));
    for (String encoding : List.of("hex", "base32", "base64", "base64url")) {
      computed(
          "from_" + encoding + "(varchar) -> varbinary", a -> Binaries.decode(a.text(0), encoding));
      computed(
          "from_" + encoding + "(varbinary) -> varbinary",
          a -> Binaries.decode(new String(bytes(a, 0), StandardCharsets.ISO_8859_1), encoding));
    }
  }

  private void numberEncodings() {
    for (int size : List.of(Integer.BYTES, Long.BYTES)) {
      int bits = size * Byte.SIZE;
      String integer = size == Long.BYTES ? "bigint" : "integer";
      String floating = size == Long.BYTES ? "double" : "real";
      computed(
          "to_big_endian_" + bits + "(" + integer + ") -> varbinary",
          a -> Binaries.toBigEndian(a.bigint(0), size));
      computed(
          "from_big_endian_" + bits + "(varbinary) -> " + integer,
          a -> Binaries.fromBigEndian(bytes(a, 0), size));
      computed(
          "to_ieee754_" + bits + "(" + floating + ") -> varbinary",
          a -> Binaries.toIeee754(a.number(0), size));
      computed(
          "from_ieee754_" + bits + "(varbinary) -> " + floating,
          a -> Binaries.fromIeee754(bytes(a, 0), size));
      computed(
          "fnv1_" + bits + "(varbinary) -> bigint", a -> Binaries.fnv(bytes(a, 0), bits, false));
      computed(
          "fnv1a_" + bits + "(varbinary) -> bigint", a -> Binaries.fnv(bytes(a, 0), bits, true));
    }
  }

  private void hashes() {
    for (String name : List.of("md5", "sha1", "sha256")) {
      scalar(name + "(varbinary) -> varbinary", "unhex(" + name + "($0))").neverFails();
    }
    for (String name :
        List.of(
            "sha512", "xxhash64", "murmur3_x64_128", "spooky_hash_v2_32", "spooky_hash_v2_64")) {
      computed(name + "(varbinary) -> varbinary", a -> Binaries.hash(bytes(a, 0), name));
    }
    for (String digest : List.of("md5", "sha1", "sha256", "sha512")) {
      computed(
          "hmac_" + digest + "(varbinary, varbinary) -> varbinary",
          a -> Binaries.hmac(bytes(a, 0), bytes(a, 1), digest));
    }
    computed(
            "key_sampling_percent(varchar) -> double",
            a ->
                Math.abs(
                        Double.longBitsToDouble(
                            Hashes.xxHash(a.text(0).getBytes(StandardCharsets.UTF_8))))
                    % 100
                    / 100)
        .neverFails();
    computed("crc32(varbinary) -> bigint", a -> Binaries.crc32(bytes(a, 0)));
  }
}
