package io.lanner.store.file;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.support.Causes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** The store's errors, worded for an operator. */
public final class StoreErrors {
    private StoreErrors() {}

    public static MessageQueueException cannotOpen(Path directory, IOException cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                "Cannot open the store in " + directory + ": " + cause + ". Name a directory that user '"
                        + System.getProperty("user.name") + "' can write to, on a disk with free space.",
                cause);
    }

    public static MessageQueueException cannotRead(Path directory, IOException cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                "Cannot read the store in " + directory + ": " + cause + ". Name a directory that user '"
                        + System.getProperty("user.name") + "' can read.",
                cause);
    }

    static MessageQueueException locked(Path directory, String holder) {
        return ErrorCode.MQ_ERROR_SHARING_VIOLATION.because("The store in " + directory + " is in use by " + holder
                + ". Stop that first, or name another directory.");
    }

    static MessageQueueException newerFormat(Path directory, int version) {
        return ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because(
                "The store in " + directory + " has format version " + version + ", and this Lanner reads up to "
                        + Manifest.FORMAT_VERSION + ". It was left untouched. Open it with a newer Lanner.");
    }

    public static DamageException damaged(Path file, String what) {
        return new DamageException(file + " " + what);
    }

    public static DamageException lostData(Path file, int position) {
        return damaged(file, "has lost confirmed data at byte " + position);
    }

    /** This is not taken for damage, since a lack of descriptors or a busy disk passes. */
    public static MessageQueueException unreadable(Path file, int position, IOException cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                file + " cannot be read at byte " + position + " for now: " + cause,
                cause);
    }

    public static String liveDamage(Path file, int position) {
        return "A record in " + file + " is damaged at byte " + position
                + ", and cannot be read. Others are not affected."
                + " If it is a message, delete or purge it. Until it is gone, a start refuses the store, and needs"
                + " 'lanner.jar store salvage'.";
    }

    public static String harmlessDamage(Path file, int position) {
        return file + " is damaged at byte " + position + ", in a record that is no longer needed. Nothing is lost,"
                + " but the disk may be failing.";
    }

    public static MessageQueueException noStore(Path directory) {
        return ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because(
                "There is no store at " + directory + ". Name a queue manager's data directory.");
    }

    public static MessageQueueException exists(Path directory) {
        return ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because(
                "There is already a store at " + directory + ". Name a new data directory.");
    }

    public static MessageQueueException full(Path directory) {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                "The disk that holds " + directory + " has no room for another journal file. Nothing was stored."
                        + " Free some space or receive messages, then send again.");
    }

    public static MessageQueueException noReserve(Path directory) {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("The disk that holds " + directory
                + " is full, and the store's reserve cannot take this change. Nothing"
                + " was stored. Free some space or purge a queue, then try again.");
    }

    public static MessageQueueException unavailable(Path directory, Throwable cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                "The store in " + directory + " cannot make a journal file for now: " + Causes.innermost(cause)
                        + ". Nothing was stored. Try again."
                        + " If that lasts, raise the limit on open files or on memory, or find the program that holds the file.",
                cause);
    }

    public static String waitingForRoom(Path directory, Duration timeout) {
        return "The disk that holds " + directory
                + " is full, and the store's reserve is used up. Free some space within " + timeout.toSeconds()
                + " seconds, or the store stops.";
    }

    public static IOException reserveUsedUp() {
        return new IOException("The disk is full, and the reserve is used up");
    }

    public static MessageQueueException stopped(Path directory, Throwable cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                "The store in " + directory + " has stopped after a failure: " + cause
                        + ". What it confirmed is on disk. Fix the cause, then restart the queue manager.",
                cause);
    }

    public static MessageQueueException closed() {
        return ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because("The store is closed.");
    }
}
