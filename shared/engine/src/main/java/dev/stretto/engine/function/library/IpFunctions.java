package dev.stretto.engine.function.library;

import dev.stretto.engine.type.IpAddresses;

/** IP addresses and their prefixes. */
final class IpFunctions extends LibraryChapter {
  IpFunctions() {
    super("IP address");
    computed("$cast(varchar) -> ipaddress", a -> IpAddresses.parseAddress(a.text(0)));
    computed("$cast(varchar) -> ipprefix", a -> IpAddresses.parsePrefix(a.text(0)));
    computed("$cast(varbinary) -> ipaddress", a -> IpAddresses.of(bytes(a, 0)));
    computed(
            "$cast(ipaddress) -> ipprefix",
            a -> IpAddresses.prefix(bytes(a, 0), IpAddresses.bits(bytes(a, 0))))
        .neverFails();
    cast("(T:ipaddress|ipprefix) -> varchar", "java_ip_text(hex($0))").neverFails();
    helper("java_ip_text(varchar) -> varchar", a -> IpAddresses.format(bytes(a, 0)));
    cast("(ipaddress) -> varbinary", "$0").neverFails();
    cast("(ipprefix) -> ipaddress", first("$0")).neverFails();
    computed(
        "ip_prefix(ipaddress, bigint) -> ipprefix",
        a -> IpAddresses.prefix(bytes(a, 0), a.bigint(1)));
    computed(
        "ip_prefix(varchar, bigint) -> ipprefix",
        a -> IpAddresses.prefix(IpAddresses.parseAddress(a.text(0)), a.bigint(1)));
    scalar("ip_subnet_min(ipprefix) -> ipaddress", first("$0")).neverFails();
    scalar("ip_subnet_max(ipprefix) -> ipaddress", last("$0")).neverFails();
    helper("java_ip_last(varchar) -> varchar", a -> IpAddresses.lastAddress(bytes(a, 0)));
    scalar(
            "ip_subnet_range(ipprefix) -> array(ipaddress)",
            call -> strict(call, "[" + first("$0") + ", " + last("$0") + "]"))
        .neverFails();
    String within = "%s >= " + first("$0") + " AND %s <= " + last("$0");
    scalar("is_subnet_of(ipprefix, ipaddress) -> boolean", within.formatted("$1", "$1"))
        .neverFails();
    scalar("is_subnet_of(ipprefix, ipprefix) -> boolean", within.formatted(first("$1"), last("$1")))
        .neverFails();
  }

  private static String first(String prefix) {
    return "array_slice(" + prefix + ", 1, " + IpAddresses.BYTES + ")";
  }

  private static String last(String prefix) {
    return "unhex(java_ip_last(hex(" + prefix + ")))";
  }
}
