package io.lanner.spi.session;

import io.lanner.api.ErrorCode;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** An immutable copy of an Xid that compares by value. Transaction managers' own Xids need do neither. */
public final class BranchId implements Xid, Scope {
    private static final Pattern TEXT =
            Pattern.compile("(-?\\d{1,10}):((?:\\p{XDigit}{2}){0,64}):((?:\\p{XDigit}{2}){0,64})");

    private final int formatId;
    private final byte[] globalId;
    private final byte[] qualifier;

    public BranchId(int formatId, byte[] globalId, byte[] qualifier) {
        this.formatId = formatId;
        this.globalId = globalId.clone();
        this.qualifier = qualifier.clone();
    }

    public static BranchId of(Xid xid) {
        return new BranchId(xid.getFormatId(), xid.getGlobalTransactionId(), xid.getBranchQualifier());
    }

    /** Parses what {@link #toString} gives. */
    public static BranchId parse(String text) {
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "'" + text + "' is no Xid. Write a format id and two hexadecimal ids, as in 131077:0a1b:ff01.");
        }
        HexFormat hex = HexFormat.of();
        return new BranchId(
                (int) Long.parseLong(parts.group(1)), hex.parseHex(parts.group(2)), hex.parseHex(parts.group(3)));
    }

    @Override
    public int getFormatId() {
        return formatId;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return globalId.clone();
    }

    @Override
    public byte[] getBranchQualifier() {
        return qualifier.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BranchId that
                && formatId == that.formatId
                && Arrays.equals(globalId, that.globalId)
                && Arrays.equals(qualifier, that.qualifier);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(globalId) + Arrays.hashCode(qualifier);
    }

    @Override
    public String toString() {
        HexFormat hex = HexFormat.of();
        return formatId + ":" + hex.formatHex(globalId) + ":" + hex.formatHex(qualifier);
    }
}
