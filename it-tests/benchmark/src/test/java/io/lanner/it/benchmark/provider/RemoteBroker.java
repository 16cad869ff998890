package io.lanner.it.benchmark.provider;

import io.lanner.it.child.ChildJvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A broker in a JVM of its own, which ends with the JVM that launched it. */
final class RemoteBroker {
    private static final String READY = "The broker is ready.";

    private RemoteBroker() {}

    static void launch(RunSettings run, int port, List<String> queues) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of(port, String.join(",", queues)));
        arguments.addAll(run.toArguments());
        ChildJvm child =
                new ChildJvm(run.jvmOptionsFor("-broker"), RemoteBroker.class.getName(), arguments, run.log("-broker"));
        Runtime.getRuntime().addShutdownHook(new Thread(child::terminate));
        String line;
        do {
            line = child.readLine();
            if (line == null) {
                throw new IOException("The broker did not start: " + child.errors());
            }
        } while (!line.equals(READY));
    }

    /** Takes the port, the queues and the run's settings. */
    public static void main(String[] arguments) throws Exception {
        RunSettings run = RunSettings.parse(List.of(arguments).subList(2, arguments.length));
        run.prepareThisJvm();
        int port = Integer.parseInt(arguments[0]);
        List<String> queues = List.of(arguments[1].split(",", -1));
        run.contender().provider().start(BrokerSpec.listening(run.data(), queues, port));
        System.out.println(READY);
        Thread.currentThread().join();
    }
}
