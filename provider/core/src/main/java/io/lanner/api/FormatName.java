package io.lanner.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed name of one queue: a short name, a path or a format name, in any letter case.
 *
 * @param location the machine's name or address, its GUID, or a public queue's GUID; a dot for this machine
 * @param queue the queue's name or number; empty if the form has none, or for the machine's own queues
 * @param suffix what follows a semicolon: {@code JOURNAL}, {@code DEADLETTER}, {@code DEADXACT} or a subqueue's name
 */
public record FormatName(Form form, String location, boolean isPrivate, String queue, String suffix) {
    public static final String JOURNAL = "JOURNAL";

    /** The location of this machine. */
    public static final String LOCAL = ".";

    private static final Set<String> THIS_MACHINE = Set.of(LOCAL, "localhost", "127.0.0.1");

    private static final Set<String> SYSTEM_SUFFIXES = Set.of(JOURNAL, "DEADLETTER", "DEADXACT");

    private static final String SYSTEM = "SYSTEM$";
    private static final String PRIVATE = "private$";
    private static final int MAX_NAME_LENGTH = 124;
    private static final int MAX_SUBQUEUE_LENGTH = 32;
    private static final Pattern FORBIDDEN = Pattern.compile("[\\\\;+,\"\\p{Cntrl}]");
    private static final Pattern DOT_NET_PREFIX = Pattern.compile("(?i)^(?:FormatName:\\p{javaWhitespace}*+)++");
    private static final Pattern KEYWORD =
            Pattern.compile("(?is)(DIRECT=[A-Z]*:|(?:DIRECT|PUBLIC|PRIVATE|MACHINE|DL|MULTICAST)=)(.*)");
    private static final String GUID = "\\{?(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})}?";
    private static final Pattern GUID_ALONE = Pattern.compile(GUID + "()");
    private static final Pattern GUID_AND_NUMBER = Pattern.compile(GUID + "\\\\(\\p{XDigit}{1,8})");

    /** How a name finds its queue. */
    public enum Form {
        /** {@code orders}, {@code .\private$\orders} or, for a public queue, {@code .\orders}. */
        PATH(""),
        DIRECT_OS("DIRECT=OS:"),
        DIRECT_TCP("DIRECT=TCP:"),

        /** {@code DIRECT=HTTP://host/msmq/private$/orders}, whose location has the port too. */
        DIRECT_HTTP("DIRECT=HTTP:"),
        DIRECT_HTTPS("DIRECT=HTTPS:"),
        PUBLIC("PUBLIC="),
        PRIVATE("PRIVATE="),
        MACHINE("MACHINE=");

        private final String prefix;

        Form(String prefix) {
            this.prefix = prefix;
        }
    }

    /** Parses a name that may have several elements, with commas between. */
    public static List<FormatName> parseAll(String text) {
        return Arrays.stream(text.split(",", -1)).map(FormatName::parse).toList();
    }

    public static FormatName parse(String text) {
        String[] nameAndSuffix =
                DOT_NET_PREFIX.matcher(text.strip()).replaceFirst("").split(";", 2);
        Matcher keyword = KEYWORD.matcher(nameAndSuffix[0]);
        boolean isFormatName = keyword.matches();
        Form form = isFormatName ? formOf(text, keyword.group(1)) : Form.PATH;
        String rest = isFormatName ? keyword.group(2) : nameAndSuffix[0];
        String suffix = nameAndSuffix.length == 2 ? checkSuffix(text, nameAndSuffix[1]) : "";
        FormatName name = switch (form) {
            case PATH, DIRECT_OS, DIRECT_TCP -> parsePath(text, form, rest, suffix);
            case DIRECT_HTTP, DIRECT_HTTPS -> HttpNames.parse(text, form, rest, suffix);
            case PUBLIC, PRIVATE, MACHINE -> parseGuid(text, form, rest, suffix);
        };
        boolean fits = name.isSystem()
                ? SYSTEM_SUFFIXES.contains(suffix)
                : suffix.equals(JOURNAL) || !SYSTEM_SUFFIXES.contains(suffix);
        if (!fits) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_FORMATNAME.because(
                    "'" + text + "' names no queue. The queue manager's own are"
                            + " SYSTEM$;DEADLETTER, SYSTEM$;DEADXACT and SYSTEM$;JOURNAL.");
        }
        return name;
    }

    /** Parses the URL of an HTTP name. */
    public static FormatName ofUrl(String url) {
        FormatName name = parse("DIRECT=" + url.strip());
        if (!name.isHttp() || !name.suffix().isEmpty()) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_FORMATNAME.because("'" + url + "' is not the URL of a queue.");
        }
        return name;
    }

    /** Refuses a queue's or a topic's own name if it is empty, too long or has a character with a meaning. */
    public static String checkName(String text, String name) {
        if (!isName(name)) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because("'" + text
                    + "' is not the name of a destination. Write it as orders or" + " .\\private$\\orders, with 1 to "
                    + MAX_NAME_LENGTH + " characters and none of \\ ; + , \" in the name.");
        }
        return name;
    }

    /** Tells whether a text, just as it is, names a private queue of this machine's and nothing else. */
    public static boolean isPlainName(String text) {
        return isName(text) && text.equals(text.strip()) && !text.equalsIgnoreCase(PRIVATE) && !hasMeaning(text);
    }

    /** Tells whether this names one of the machine's own queues. */
    public boolean isSystem() {
        return queue.isEmpty() && form != Form.PUBLIC;
    }

    public boolean isDirect() {
        return form == Form.DIRECT_OS || form == Form.DIRECT_TCP || isHttp();
    }

    /** Tells whether it is a URL, and so for MSMQ's HTTP transport. */
    public boolean isHttp() {
        return form == Form.DIRECT_HTTP || form == Form.DIRECT_HTTPS;
    }

    /** Returns the URL in an HTTP name. */
    public String url() {
        return (form == Form.DIRECT_HTTPS ? "https://" : "http://") + location + HttpNames.path(this);
    }

    /** Tells whether its location is a machine's name or address, and not a GUID. */
    public boolean hasMachineName() {
        return form == Form.PATH || isDirect();
    }

    /** Tells whether other machines find it through the directory. */
    public boolean needsDirectory() {
        return suffix.isEmpty() && (form == Form.PUBLIC || (form == Form.PATH && !isPrivate));
    }

    /** Tells whether a location means the local machine, whatever that is called. */
    public static boolean isThisMachine(String location) {
        return THIS_MACHINE.contains(location.toLowerCase(Locale.ROOT));
    }

    /** Returns the path of the same queue on this machine, with no suffix unless it is a system queue. */
    public FormatName asLocalPath() {
        return new FormatName(Form.PATH, LOCAL, isPrivate, queue, isSystem() ? suffix : "");
    }

    /** Returns the shortest spelling that means the same. */
    @Override
    public String toString() {
        String ending = suffix.isEmpty() ? "" : ";" + suffix;
        if (form == Form.PUBLIC || form == Form.MACHINE) {
            return form.prefix + location + ending;
        }
        if (isHttp()) {
            return form.prefix + "//" + location + HttpNames.path(this) + ending;
        }
        if (form == Form.PRIVATE) {
            return form.prefix + location + "\\" + queue + ending;
        }
        String name = isSystem() ? SYSTEM : queue;
        boolean needsNoPath = isSystem() || (isPrivate && !hasMeaning(name));
        if (location.equals(LOCAL) && needsNoPath) {
            return name + ending;
        }
        return form.prefix + location + "\\" + (isPrivate ? PRIVATE + "\\" : "") + name + ending;
    }

    private static boolean isName(String name) {
        return !name.isEmpty()
                && name.length() <= MAX_NAME_LENGTH
                && !FORBIDDEN.matcher(name).find();
    }

    /** Tells whether a queue's name would be taken for something else if it had no path. */
    private static boolean hasMeaning(String name) {
        return KEYWORD.matcher(name).matches()
                || name.equalsIgnoreCase(SYSTEM)
                || DOT_NET_PREFIX.matcher(name).find();
    }

    private static Form formOf(String text, String prefix) {
        for (Form form : Form.values()) {
            if (form.prefix.equalsIgnoreCase(prefix)) {
                return form;
            }
        }
        throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because(
                "'" + text + "' is a kind of format name that Lanner does not have."
                        + " Use DIRECT=OS:, DIRECT=TCP:, DIRECT=HTTP[S]:, PUBLIC=, PRIVATE= or MACHINE=, or a topic for a distribution list.");
    }

    private static FormatName parsePath(String text, Form form, String path, String suffix) {
        List<String> parts = new ArrayList<>(List.of(path.split("\\\\", -1)));
        // Any part may come first or last in the shortest spelling, where its blanks would be lost.
        parts.replaceAll(String::strip);
        boolean isShort = parts.size() == 1 && form == Form.PATH;
        String machine = isShort ? LOCAL : checkName(text, parts.remove(0));
        if (parts.size() == 1 && parts.get(0).equalsIgnoreCase(SYSTEM)) {
            return new FormatName(form, machine, false, "", suffix);
        }
        boolean saysPrivate = parts.size() > 1 && parts.get(0).equalsIgnoreCase(PRIVATE);
        String name = String.join("\\", parts.subList(saysPrivate ? 1 : 0, parts.size()));
        return new FormatName(
                form,
                machine,
                isShort || saysPrivate,
                checkName(text, name.equalsIgnoreCase(PRIVATE) ? "" : name),
                suffix);
    }

    private static FormatName parseGuid(String text, Form form, String rest, String suffix) {
        Matcher parts = (form == Form.PRIVATE ? GUID_AND_NUMBER : GUID_ALONE).matcher(rest);
        if (!parts.matches()) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_FORMATNAME.because("'" + text + "' is not a format name. " + form.prefix
                    + " takes a GUID" + (form == Form.PRIVATE ? ", a backslash and up to 8 hexadecimal digits." : "."));
        }
        return new FormatName(
                form, parts.group(1).toLowerCase(Locale.ROOT), form == Form.PRIVATE, parts.group(2), suffix);
    }

    private static String checkSuffix(String text, String suffix) {
        if (suffix.isEmpty()
                || suffix.length() > MAX_SUBQUEUE_LENGTH
                || FORBIDDEN.matcher(suffix).find()) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_FORMATNAME.because(
                    "'" + text + "' is not the name of a subqueue. After the semicolon come 1 to " + MAX_SUBQUEUE_LENGTH
                            + " characters, and none of \\ ; + , \"");
        }
        String upper = suffix.toUpperCase(Locale.ROOT);
        return SYSTEM_SUFFIXES.contains(upper) ? upper : suffix;
    }
}
