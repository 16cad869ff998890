package io.lanner.jms.session;

import io.lanner.spi.message.Headers;
import io.lanner.spi.message.Received;
import jakarta.jms.ConnectionMetaData;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;

/** What a connection says about its provider. */
enum LannerMetaData implements ConnectionMetaData {
    INSTANCE;

    private static final String VERSION =
            Objects.requireNonNullElse(LannerMetaData.class.getPackage().getImplementationVersion(), "0.0");

    @Override
    public String getJMSVersion() {
        return getJMSMajorVersion() + "." + getJMSMinorVersion();
    }

    @Override
    public int getJMSMajorVersion() {
        return 3;
    }

    @Override
    public int getJMSMinorVersion() {
        return 1;
    }

    @Override
    public String getJMSProviderName() {
        return "Lanner";
    }

    @Override
    public String getProviderVersion() {
        return VERSION;
    }

    @Override
    public int getProviderMajorVersion() {
        return versionPart(0);
    }

    @Override
    public int getProviderMinorVersion() {
        return versionPart(1);
    }

    @Override
    public Enumeration<String> getJMSXPropertyNames() {
        return Collections.enumeration(List.of(Headers.GROUP, "JMSXGroupSeq", Received.DELIVERY_COUNT));
    }

    private static int versionPart(int index) {
        return Integer.parseInt(VERSION.split("\\D", -1)[index]);
    }
}
