package io.lanner.it.heap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The strong references in a 64-bit JVM's heap dump, which is in the HPROF format and smaller than 2 GiB. */
public final class HeapDump {
    /** A reference to an object. Its name is a class and a field, or says what kind of root it is. */
    record Link(String name, long target) {}

    private record Field(String name, int type) {}

    private record Type(long parent, long loader, List<Link> statics, List<Field> fields) {}

    private static final int ID_BYTES = 8;
    private static final int REFERENCE = 2;

    private static final int TEXT = 0x01;
    private static final int CLASS_NAME = 0x02;
    private static final int SEGMENT = 0x1c;
    private static final int CLASS = 0x20;
    private static final int INSTANCE = 0x21;
    private static final int OBJECT_ARRAY = 0x22;
    private static final int PRIMITIVE_ARRAY = 0x23;

    private final ByteBuffer file;
    private final Map<Long, String> texts = new HashMap<>();
    private final Map<Long, String> classNames = new HashMap<>();
    private final Map<Long, Type> types = new HashMap<>();
    private final Map<Long, Integer> instancePositions = new HashMap<>();
    private final Map<Long, Integer> arrayPositions = new HashMap<>();
    private final List<Link> roots = new ArrayList<>();

    public HeapDump(Path dump) throws IOException {
        try (FileChannel channel = FileChannel.open(dump)) {
            file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        }
        skip("JAVA PROFILE 1.0.2\0".length() + Integer.BYTES + Long.BYTES);
        while (file.hasRemaining()) {
            readRecord();
        }
    }

    List<Link> roots() {
        return roots;
    }

    /** Returns each class loader that has its own copy of a class. */
    List<Long> loadersOf(String className) {
        return types.keySet().stream()
                .filter(type -> classNames.get(type).equals(className))
                .map(type -> types.get(type).loader())
                .toList();
    }

    List<Link> linksFrom(long object) {
        if (instancePositions.containsKey(object)) {
            return fieldsAt(instancePositions.get(object));
        }
        if (arrayPositions.containsKey(object)) {
            return elementsAt(arrayPositions.get(object));
        }
        return types.containsKey(object) ? types.get(object).statics() : List.of();
    }

    private void readRecord() {
        int tag = file.get();
        skip(Integer.BYTES);
        int length = file.getInt();
        int end = file.position() + length;
        if (tag == TEXT) {
            texts.put(
                    file.getLong(),
                    UTF_8.decode(file.slice(file.position(), length - ID_BYTES)).toString());
        } else if (tag == CLASS_NAME) {
            skip(Integer.BYTES);
            long type = file.getLong();
            skip(Integer.BYTES);
            classNames.put(type, texts.get(file.getLong()).replace('/', '.'));
        }
        while (tag == SEGMENT && file.position() < end) {
            readEntry();
        }
        file.position(end);
    }

    private void readEntry() {
        int tag = Byte.toUnsignedInt(file.get());
        long id = file.getLong();
        switch (tag) {
            case 0x05, 0x07, 0xff -> readRoot("the JVM", id, 0);
            case 0x01 -> readRoot("native code", id, ID_BYTES);
            case 0x02, 0x03 -> readRoot("a thread's stack", id, 2 * Integer.BYTES);
            case 0x04, 0x06 -> readRoot("a thread's stack", id, Integer.BYTES);
            case 0x08 -> readRoot("a live thread", id, 2 * Integer.BYTES);
            default -> readObject(tag, id);
        }
    }

    private void readRoot(String kind, long object, int detailBytes) {
        roots.add(new Link(kind, object));
        skip(detailBytes);
    }

    private void readObject(int tag, long id) {
        skip(Integer.BYTES);
        switch (tag) {
            case CLASS -> readClass(id);
            case INSTANCE -> {
                instancePositions.put(id, file.position());
                skip(ID_BYTES);
                skip(file.getInt());
            }
            case OBJECT_ARRAY -> {
                arrayPositions.put(id, file.position());
                skip(file.getInt() * ID_BYTES + ID_BYTES);
            }
            case PRIMITIVE_ARRAY -> skip(file.getInt() * sizeOf(file.get()));
            default -> throw new IllegalStateException("The heap dump has an entry of the unknown kind " + tag);
        }
    }

    private void readClass(long id) {
        String prefix = classNames.get(id) + ".";
        Type type = new Type(file.getLong(), file.getLong(), new ArrayList<>(), new ArrayList<>());
        type.statics().add(new Link("its superclass", type.parent()));
        type.statics().add(new Link("its class loader", type.loader()));
        // Signers, protection domain, two unused ids, the size of an instance, and an empty constant pool.
        skip(4 * ID_BYTES + Integer.BYTES + Short.BYTES);
        for (int left = file.getChar(); left > 0; left--) {
            readValue(readField(prefix), type.statics());
        }
        for (int left = file.getChar(); left > 0; left--) {
            type.fields().add(readField(prefix));
        }
        types.put(id, type);
    }

    private Field readField(String prefix) {
        return new Field(prefix + texts.get(file.getLong()), file.get());
    }

    private void readValue(Field field, List<Link> links) {
        if (field.type() == REFERENCE && !field.name().equals("java.lang.ref.Reference.referent")) {
            links.add(new Link(field.name(), file.getLong()));
        } else {
            skip(sizeOf(field.type()));
        }
    }

    private List<Link> fieldsAt(int position) {
        long ownType = file.position(position).getLong();
        skip(Integer.BYTES);
        List<Link> links = new ArrayList<>();
        links.add(new Link("its class", ownType));
        for (Type type = types.get(ownType); type != null; type = types.get(type.parent())) {
            type.fields().forEach(field -> readValue(field, links));
        }
        return links;
    }

    private List<Link> elementsAt(int position) {
        int length = file.position(position).getInt();
        List<Link> links = new ArrayList<>();
        links.add(new Link("its class", file.getLong()));
        for (int i = 0; i < length; i++) {
            links.add(new Link("an element", file.getLong()));
        }
        return links;
    }

    private void skip(int bytes) {
        file.position(file.position() + bytes);
    }

    private static int sizeOf(int type) {
        return switch (type) {
            case 4, 8 -> 1; // boolean, byte
            case 5, 9 -> 2; // char, short
            case 6, 10 -> 4; // float, int
            default -> 8; // double, long, reference
        };
    }
}
