package io.lanner.it.shop;

import java.io.Serializable;

/** A class of the application's own, for an {@code ObjectMessage}. */
public record Parcel(String label) implements Serializable {}
