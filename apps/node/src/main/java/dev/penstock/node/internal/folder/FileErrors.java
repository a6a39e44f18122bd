package dev.penstock.node.internal.folder;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Explains file errors in words, because the exception's own message is often just the path. */
public final class FileErrors {
  private FileErrors() {}

  public static String reason(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (error instanceof FileAlreadyExistsException) {
      return "it is a file, not a folder";
    }
    return String.valueOf(
        error instanceof FileSystemException named ? named.getReason() : error.getMessage());
  }
}
