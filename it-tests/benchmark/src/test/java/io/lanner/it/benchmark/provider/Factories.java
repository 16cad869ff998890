package io.lanner.it.benchmark.provider;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.XAConnectionFactory;

record Factories(ConnectionFactory plain, XAConnectionFactory xa) {}
