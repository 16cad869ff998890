package io.lanner.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Deserializes an {@code ObjectMessage}. A sender chooses the classes, and deserializing runs their code, so only the
 * JDK's value and collection types and those that the application names are loaded.
 */
final class TrustedClasses {
    private static final int MAX_DEPTH = 500;

    /** A stream has at least a byte for each element, and a hash table has a few slots for each entry. */
    private static final int MAX_ELEMENTS_PER_BYTE = 8;

    private static final String JDK_VALUES = String.join(
            ";",
            "java.lang.Object",
            "java.lang.String",
            "java.lang.StringBuilder",
            "java.lang.StringBuffer",
            "java.lang.Boolean",
            "java.lang.Character",
            "java.lang.Number",
            "java.lang.Byte",
            "java.lang.Short",
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Float",
            "java.lang.Double",
            "java.lang.Enum",
            "java.lang.Comparable",
            "java.lang.String$CaseInsensitiveComparator",
            "java.io.Serializable",
            "java.math.*",
            "java.time.**",
            "java.util.*",
            "java.util.concurrent.*",
            "java.util.concurrent.atomic.*",
            "java.util.concurrent.locks.*",
            "sun.util.calendar.ZoneInfo",
            "java.net.URI",
            "java.sql.Date",
            "java.sql.Time",
            "java.sql.Timestamp");

    private final ObjectInputFilter filter;

    TrustedClasses(String patterns) {
        // The first pattern that matches decides, so the application's come first.
        String own = patterns.replaceAll("\\s", "");
        filter = ObjectInputFilter.Config.createFilter(own + ";" + JDK_VALUES + ";!*");
    }

    @Nullable
    Serializable deserialize(byte[] bytes) throws JMSException {
        Check check = new Check(bytes.length);
        try (ObjectInputStream in = new CallersInputStream(bytes)) {
            ObjectInputFilter processWide = in.getObjectInputFilter();
            in.setObjectInputFilter(processWide == null ? check : ObjectInputFilter.merge(check, processWide));
            return (Serializable) in.readObject();
        } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
            // The JDK's classes meet a malformed stream with any exception, and hash a list that holds itself for ever.
            String reason = check.refusal != null ? check.refusal : e.toString();
            throw Errors.linked(new MessageFormatException("Cannot read the message's object: " + reason), e);
        }
    }

    private final class Check implements ObjectInputFilter {
        private final long streamBytes;
        private long elements;
        private @Nullable String refusal;

        Check(long streamBytes) {
            this.streamBytes = streamBytes;
        }

        @Override
        public Status checkInput(FilterInfo info) {
            if (info.depth() > MAX_DEPTH) {
                return refuse("it is nested more than " + MAX_DEPTH + " deep.");
            }
            // Arrays count together, since each of many nested ones is allocated before any is filled.
            elements += Math.max(0, info.arrayLength());
            if (elements > streamBytes * MAX_ELEMENTS_PER_BYTE) {
                return refuse("it declares arrays of " + elements + " elements in " + streamBytes + " bytes.");
            }
            Status status = filter.checkInput(info);
            if (status != Status.REJECTED) {
                return status;
            }
            Class<?> type = info.serialClass();
            return refuse((type == null ? "its size" : "the class " + type.getTypeName())
                    + " is not trusted. Allow it with trustedClasses in the URL, as in trustedClasses=com.example.**");
        }

        private Status refuse(String reason) {
            refusal = reason;
            return Status.REJECTED;
        }
    }

    /** Finds classes as the caller would. In an application server, Lanner's own loader sees none of them. */
    private static final class CallersInputStream extends ObjectInputStream {
        CallersInputStream(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        description.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException e) {
                return super.resolveClass(description);
            }
        }
    }
}
