package dev.penstock.news.internal.lists;

/** An entry that gave no feed: the line where it starts, from 1, and why. */
public record BadEntry(int line, String problem) {}
