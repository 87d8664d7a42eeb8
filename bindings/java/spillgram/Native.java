package spillgram;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The calls of jni.c. Text passes as UTF-8 bytes, since JNI's own form breaks emoji. */
final class Native {
  static {
    System.loadLibrary("spillgram_jni");
  }

  private Native() {}

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  static native long open(byte[] path) throws IOException;

  static native long openMemory(ByteBuffer pack) throws IOException;

  static native void close(long model);

  static native int order(long model);

  static native int findWord(long model, byte[] word);

  static native int[] start(long model, boolean sentence);

  static native float step(long model, int[] state, int word);

  static native long createSession(long model);

  static native void freeSession(long session);

  /** Returns the log10 probability and the number of tokens. */
  static native double[] score(long session, byte[] text, boolean bos, boolean eos);

  /** Asks the history if it is not 0, and else the session. */
  static native Suggestion[] suggest(long model, long session, long history, byte[] text, int top);

  static native long createHistory(long model, int maxWords);

  static native void freeHistory(long history);

  static native void learn(long history, byte[] text);

  static native void forget(long history, byte[] word);

  static native byte[] save(long history);

  static native void load(long history, byte[] saved) throws IOException;
}
