package io.lanner.it.fuzz;

import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import java.util.List;

/** Parses paths and format names. Their short spelling is what gets stored, so it must name the same queue. */
final class NameTarget implements Target {
    private static final String GUID = "01234567-89ab-cdef-0123-456789abcdef";
    private static final List<String> WORDS = List.of(
            "q",
            ".",
            "\\",
            ";",
            ",",
            " ",
            "1",
            GUID,
            "private$",
            "SYSTEM$",
            "JOURNAL",
            "DEADLETTER",
            "FormatName:",
            "DIRECT=",
            "OS:",
            "TCP:",
            "HTTP://",
            "HTTPS://",
            ":80",
            "/",
            "/msmq/",
            "?",
            "%",
            "%2F",
            "%20",
            "PUBLIC=",
            "PRIVATE=",
            "MACHINE=");

    @Override
    public List<byte[]> seeds() {
        return Texts.inputs(
                "orders;poison,.\\audit;JOURNAL",
                ".\\private$\\orders",
                "SYSTEM$;DEADXACT",
                "FormatName:DIRECT=OS:localhost\\private$\\orders",
                "DIRECT=TCP:127.0.0.1\\SYSTEM$;DEADLETTER",
                "PRIVATE={" + GUID + "}\\1f",
                "DIRECT=HTTPS://host:8443/msmq/private$/new%20orders?a=b",
                "PUBLIC=" + GUID,
                "MACHINE=" + GUID + ";JOURNAL");
    }

    @Override
    public boolean accepts(byte[] input) {
        String text = Texts.of(input, WORDS);
        List<FormatName> names;
        try {
            names = FormatName.parseAll(text);
        } catch (MessageQueueException refusal) {
            return false;
        }
        List<Address> addresses = Address.queue(text).elements();
        for (int i = 0; i < names.size(); i++) {
            FormatName again = FormatName.parse(addresses.get(i).name());
            if (!meaning(again).equals(meaning(names.get(i)))) {
                throw new AssertionError(meaning(names.get(i)) + " is read back as " + meaning(again));
            }
        }
        return true;
    }

    /** Leaves out the form, since a direct name of this machine is shortened to a path. */
    private static List<?> meaning(FormatName name) {
        return List.of(name.location(), name.isPrivate(), name.queue(), name.suffix());
    }
}
