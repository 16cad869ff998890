package io.lanner.api;

import java.util.List;

/** A user, without the password. */
public record UserInfo(String name, List<Grant> grants) {}
