package spillgram;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** What one user has typed, to be mixed into a model's suggestions. */
public final class History implements AutoCloseable {
  private final Model model;
  private long history;

  History(Model model, long history) {
    this.model = model;
    this.history = history;
  }

  private long handle() {
    if (history == 0) {
      throw new IllegalStateException("the history is closed");
    }
    return history;
  }

  /** Adds a finished text, such as a message that was sent. */
  public synchronized void learn(String text) {
    Native.learn(handle(), Native.utf8(text));
  }

  /** Removes every trace of a word. */
  public synchronized void forget(String word) {
    Native.forget(handle(), Native.utf8(word));
  }

  /** As the model's predict(), with the history mixed in. */
  public synchronized List<Suggestion> predict(String text, int top) {
    return Arrays.asList(Native.suggest(model.model, 0, handle(), Native.utf8(text), top));
  }

  /** The history as bytes. */
  public synchronized byte[] save() {
    return Native.save(handle());
  }

  /** Replaces the history by a saved one. A damaged one changes nothing. */
  public synchronized void load(byte[] saved) throws IOException {
    Native.load(handle(), Objects.requireNonNull(saved));
  }

  @Override
  public synchronized void close() {
    if (history != 0) {
      Native.freeHistory(history);
      history = 0;
      model.release();
    }
  }
}
