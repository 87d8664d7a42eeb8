import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import spillgram.History;
import spillgram.Model;
import spillgram.Suggestion;

/** Answers the questions on stdin, as tests/tools/ask.c does. usage: Ask PACK */
final class Ask {
  private static Model model;
  private static History history;

  private static String rounded(double number) {
    return String.format(Locale.ROOT, "%.4f", number);
  }

  private static String listed(List<Suggestion> suggestions) {
    StringJoiner list = new StringJoiner(" ");
    suggestions.forEach(one -> list.add(one.word + " " + rounded(one.probability)));
    return list.toString();
  }

  private static String steps(String words) {
    StringJoiner list = new StringJoiner(" ");
    Model.State state = model.start(true);
    for (String word : words.split(" ")) {
      state = state.step(word);
      list.add(rounded(state.log10));
    }
    return list.toString();
  }

  private static Object answer(String verb, String text) throws IOException {
    byte[] saved = history.save();
    switch (verb) {
      case "order":
        return model.order();
      case "has":
        return model.contains(text) ? 1 : 0;
      case "score":
        return rounded(model.score(text));
      case "perplexity":
        return rounded(model.perplexity(text));
      case "fragment":
        return rounded(model.score(text, false, false));
      case "step":
        return steps(text);
      case "predict":
        return listed(model.predict(text, 3));
      case "suggest":
        return listed(history.predict(text, 3));
      case "learn":
        history.learn(text);
        return "";
      case "forget":
        history.forget(text);
        return "";
      case "reload":
        history.close();
        history = model.createHistory(0);
        history.load(saved);
        return saved.length;
      default:
        try {
          history.load(Arrays.copyOf(saved, saved.length - 1));
          return "";
        } catch (IOException refusal) {
          return "refused";
        }
    }
  }

  public static void main(String[] arguments) throws IOException {
    FileChannel file = FileChannel.open(Path.of(arguments[0]));
    model = new Model(arguments[0]);
    try (Model mapped = new Model(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()))) {
      history = mapped.createHistory(0);
    }
    for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
      String[] fields = line.split("\t", -1);
      String answer = fields[0] + ": " + answer(fields[0], fields[1]) + "\n";
      System.out.write(answer.getBytes(StandardCharsets.UTF_8));
    }
  }
}
