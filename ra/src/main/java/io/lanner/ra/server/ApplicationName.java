package io.lanner.ra.server;

import java.lang.module.ModuleDescriptor.Version;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An application's or a module's name, which servers take from its archive's, version and all. */
public record ApplicationName(String text) {
    /** Neither a lone number nor an unknown word counts, since shop-2 or shop-1.0-eu may well run beside its like. */
    private static final Pattern VERSION = Pattern.compile("(?i)[-_]v?((?:\\d+(?:\\.\\d+)+|\\d+(?=-snapshot))"
            + "(?:[-.](?:\\d+|snapshot|final|release|ga|(?:alpha|beta|rc|cr|m|sp)\\d*))*)(?=$|[-_])");

    public String unversioned() {
        return VERSION.matcher(text).replaceFirst("");
    }

    public Version version() {
        Matcher version = VERSION.matcher(text);
        return Version.parse(version.find() ? version.group(1) : "0");
    }
}
