package io.lanner.examples.orders;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Serves the resources under {@code /orders/api}. */
@ApplicationPath("api")
public class OrderApplication extends Application {}
