package io.lanner.install.wildfly;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.install.common.UndoRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One of WildFly's own brokers as the operations that add it again. WildFly describes those, and the undo record keeps them. */
record BrokerRecord(String name, List<CliOperation> operations) {
    private static final String KEY = "broker.";

    /** Saves each of the server's brokers. */
    static void save(JBossCli cli, UndoRecord record) throws IOException {
        Map<String, List<Object>> byBroker = new HashMap<>();
        CliOperation describe = CliOperation.of(EmbeddedBroker.SUBSYSTEM, "describe");
        for (Object described : (List<?>) cli.ask("read the settings of WildFly's own broker", List.of(describe))
                .get(0)) {
            Map<?, ?> operation = (Map<?, ?>) described;
            operation.values().removeIf(value -> value == null);
            if (operation.get("address") instanceof List<?> address
                    && address.size() > 1
                    && ((Map<?, ?>) address.get(1)).get("server") instanceof String broker) {
                byBroker.computeIfAbsent(KEY + broker, key -> new ArrayList<>()).add(operation);
            }
        }
        Map<String, String> texts = new HashMap<>();
        for (Map.Entry<String, List<Object>> broker : byBroker.entrySet()) {
            texts.put(broker.getKey(), JSON.std.asString(broker.getValue()));
        }
        record.save(texts);
    }

    static List<BrokerRecord> allIn(UndoRecord record) throws IOException {
        List<BrokerRecord> brokers = new ArrayList<>();
        for (Map.Entry<String, String> saved : record.under(KEY).entrySet()) {
            List<CliOperation> operations = JSON.std.listFrom(saved.getValue()).stream()
                    .map(operation -> parse((Map<?, ?>) operation))
                    .toList();
            brokers.add(new BrokerRecord(saved.getKey(), operations));
        }
        return brokers;
    }

    /** Tells whether it had a binding's destination or factory. */
    boolean had(SubsystemItem binding) {
        return operations.stream().anyMatch(operation -> adds(operation, binding));
    }

    /** Returns its operations, with the JNDI names that Lanner's subsystem has now. A name that was bound twice would end the boot. */
    List<CliOperation> restore(List<SubsystemItem> current) {
        List<CliOperation> restoring = new ArrayList<>();
        for (CliOperation operation : operations) {
            if (!(operation.parameters().get("entries") instanceof List<?> saved) || !isConverted(operation)) {
                restoring.add(operation);
                continue;
            }
            List<Object> entries = new ArrayList<>();
            current.stream()
                    .filter(binding -> adds(operation, binding))
                    .forEach(binding -> entries.addAll(binding.entries()));
            if (!isChild(operation, SubsystemItem.QUEUE) && !isChild(operation, SubsystemItem.TOPIC)) {
                saved.stream()
                        .filter(entry -> Conversion.isForRemoteClients(entry.toString()) && !entries.contains(entry))
                        .forEach(entries::add);
            }
            if (!entries.isEmpty()) {
                restoring.add(operation.with("entries", entries));
            }
        }
        return restoring;
    }

    /** Returns the operation that gives it something that was added to Lanner's subsystem, if it can have that. */
    Optional<CliOperation> adopt(SubsystemItem binding) {
        if (!binding.type().equals(SubsystemItem.FACTORY)) {
            return Optional.of(add(binding.type(), binding));
        }
        boolean pooled = !"false".equalsIgnoreCase(binding.properties().get("transactional"));
        return operations.stream()
                .filter(operation -> operation.parameters().containsKey("connectors")
                        && isChild(operation, SubsystemItem.POOLED_FACTORY))
                .findFirst()
                .map(model -> add(pooled ? SubsystemItem.POOLED_FACTORY : SubsystemItem.FACTORY, binding)
                        .with("connectors", model.parameters().getOrDefault("connectors", List.of())))
                .map(add -> Optional.ofNullable(binding.properties().get("clientId"))
                        .map(id -> add.with("client-id", id))
                        .orElse(add));
    }

    private CliOperation add(String type, SubsystemItem binding) {
        return CliOperation.of(addressOf(type, binding.name()), "add").with("entries", binding.entries());
    }

    private boolean adds(CliOperation operation, SubsystemItem binding) {
        return Set.of(addressOf(binding.type(), binding.name()), addressOf("pooled-" + binding.type(), binding.name()))
                .contains(operation.address());
    }

    private boolean isConverted(CliOperation operation) {
        return Stream.of(SubsystemItem.QUEUE, SubsystemItem.TOPIC, SubsystemItem.FACTORY, SubsystemItem.POOLED_FACTORY)
                .anyMatch(type -> isChild(operation, type));
    }

    private boolean isChild(CliOperation operation, String type) {
        return operation.address().startsWith(EmbeddedBroker.addressOf(name) + "/" + type + "=");
    }

    private String addressOf(String type, String child) {
        return CliOperation.child(EmbeddedBroker.addressOf(name), type, child);
    }

    private static CliOperation parse(Map<?, ?> described) {
        Map<String, Object> parameters = new LinkedHashMap<>();
        described.forEach((key, value) -> parameters.put(key.toString(), value));
        String name = String.valueOf(parameters.remove("operation"));
        String address = EmbeddedBroker.SUBSYSTEM;
        if (parameters.remove("address") instanceof List<?> elements) {
            for (Object element : elements.subList(1, elements.size())) {
                Map.Entry<?, ?> child =
                        ((Map<?, ?>) element).entrySet().iterator().next();
                address = CliOperation.child(
                        address, child.getKey().toString(), child.getValue().toString());
            }
        }
        return new CliOperation(address, name, parameters);
    }
}
