package dev.penstock.news.internal.lists;

/** An invalid entry of a list. It has the line where the entry starts, from 1, and the reason. */
public record BadEntry(int line, String problem) {}
