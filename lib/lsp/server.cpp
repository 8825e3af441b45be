#include "lsp/server.h"

#include <algorithm>
#include <array>

#include "lsp/answers/hints.h"
#include "lsp/answers/hover.h"
#include "lsp/answers/page.h"
#include "lsp/answers/reordering.h"
#include "lsp/protocol/uri.h"
#include "lsp/session.h"
#include "support/format.h"
#include "support/paths.h"
#include "support/strings.h"

namespace structlayout::lsp {
namespace {

using Order = DocumentReader::Order;
using Depth = DocumentReader::Depth;
using Pace = Session::Pace;

std::string uri_in(const JsonValue& parameters) { return parameters["textDocument"]["uri"].string(); }

std::optional<std::uint64_t> version_in(const JsonValue& parameters) {
  const JsonValue* version = nested(parameters, {"textDocument", "version"});
  return version != nullptr && version->is_whole() ? std::optional(version->whole()) : std::nullopt;
}

std::string directives_in(const Text& source) {
  std::string all;
  for (const std::string_view line : split(without_bom(*source.bytes()), '\n')) {
    if (trimmed(line).starts_with('#')) all += line;
  }
  return all;
}

bool is_on_a_word(const Text& source, std::size_t offset) {
  const auto byte = static_cast<unsigned char>((*source.bytes())[offset]);
  return std::isalnum(byte) != 0 || byte == '_' || byte == '*' || byte >= 0x80;
}

// Function bodies are most of a source, so they are parsed only for what is not found without them.
Json answer_at(const Order& order, Position position,
               const std::function<std::optional<Json>(const Reading&, std::size_t)>& answer) {
  const std::size_t offset = order.document.text->offset(position);
  const auto line = static_cast<unsigned>(order.document.text->position(offset).line + 1);
  std::optional<Json> found = answer(*order.document.reader->read_line(order, line), offset);
  if (!found && is_on_a_word(*order.document.text, offset))
    found = answer(*order.document.reader->read(order, Depth::function_bodies), offset);
  return found.value_or(kNull);
}

std::string reason_in(const Error& error) {
  const Diagnostic& why = error.diagnostic;
  return why.place.line == 0 ? why.message
                             : text("{} ({}:{})", why.message, file_name_of(why.place.file), why.place.line);
}

class Server {
 public:
  Server(driver::Request given, std::string version, Streams streams)
      : given_(std::move(given)), version_(std::move(version)), connection_(std::move(streams)) {
    given_.editing.toolchains = std::make_shared<toolchain::Toolchains>();
  }

  bool run() {
    while (const std::optional<std::string> body = connection_.receive()) {
      try {
        const JsonDocument message(*body);
        const JsonValue* method = message.find("method");
        if (method != nullptr && *method == "exit") break;
        take(message);
      } catch (const JsonError& error) {
        connection_.open(kNull);
        connection_.fail(kNull, Failure::not_json, error.what());
      }
    }
    return stage_ == Stage::shut_down;
  }

 private:
  enum class Stage : std::uint8_t { starting, serving, shut_down };

  struct Call {
    Json id;  // Empty for a notification.
    const JsonValue& parameters;
  };
  struct Method {
    std::string_view name;
    void (Server::*handle)(const Call&);
    bool is_request;
  };

  static const Method* method_named(std::string_view name) {
    static constexpr auto kMethods = std::to_array<Method>({
        {"initialize", &Server::initialize, true},
        {"shutdown", &Server::shut_down, true},
        {"$/cancelRequest", &Server::cancel, false},
        {"textDocument/didOpen", &Server::open_document, false},
        {"textDocument/didChange", &Server::change_document, false},
        {"textDocument/didSave", &Server::save_document, false},
        {"textDocument/didClose", &Server::close_document, false},
        {"workspace/didChangeConfiguration", &Server::change_settings, false},
        {"workspace/didChangeWatchedFiles", &Server::change_files, false},
        {"workspace/didChangeWorkspaceFolders", &Server::change_roots, false},
        {"textDocument/hover", &Server::hover, true},
        {"textDocument/inlayHint", &Server::hints, true},
        {"textDocument/codeAction", &Server::actions, true},
        {"codeAction/resolve", &Server::resolve_action, true},
        {"structlayout/page", &Server::page, true},
        {"structlayout/targets", &Server::targets, true},
    });
    const auto found = std::ranges::find(kMethods, name, &Method::name);
    return found != kMethods.end() ? &*found : nullptr;
  }

  // A failure to answer a notification is dropped, since no request of that id is open.
  void take(const JsonValue& message) {
    if (message.has("result") || message.has("error")) return;  // The editor's answer to a request of ours.
    const JsonValue* name = message.find("method");
    const bool named = name != nullptr && name->is_string();
    const Json id = id_text(message.find("id")).value_or(named ? "" : kNull);
    if (!id.empty()) connection_.open(id);
    if (!named) return connection_.fail(id, Failure::invalid_request, "the message has no method");
    const Method* method = method_named(name->string());
    if (stage_ == Stage::starting && *name != "initialize")
      return connection_.fail(id, Failure::not_initialised, "`initialize` must come first");
    if (stage_ == Stage::shut_down || (stage_ == Stage::serving && *name == "initialize"))
      return connection_.fail(id, Failure::invalid_request, "it is too late for this request");
    if (method == nullptr || method->is_request == id.empty())
      return connection_.fail(id, Failure::unknown_method, text("{} is not supported", name->string()));
    const JsonValue none;
    const JsonValue* parameters = message.find("params");
    const auto refuse = [&] {
      connection_.fail(id, Failure::invalid_parameters, "a parameter is missing or has the wrong type");
    };
    try {
      (this->*method->handle)({id, parameters != nullptr ? *parameters : none});
    } catch (const std::out_of_range&) {
      refuse();
    } catch (const std::bad_variant_access&) {
      refuse();
    }
  }

  static void add_root(const JsonValue* uri, std::vector<std::string>& roots) {
    if (uri == nullptr || !uri->is_string()) return;
    const std::optional<std::string> path = path_of_uri(uri->string());
    if (path && std::ranges::count(roots, *path) == 0) roots.push_back(*path);
  }

  void initialize(const Call& call) {
    client_ = read_client(call.parameters);
    if (client_.refreshes_hints) {
      session_.on_checked = [this] {
        if (hints_are_stale_.exchange(false)) connection_.request("workspace/inlayHint/refresh");
      };
    }
    session_.change([&](Workspace& workspace) {
      workspace.settings = std::make_shared<const driver::Request>(given_);
      if (const JsonValue* folders = call.parameters.find("workspaceFolders");
          folders != nullptr && folders->is_array()) {
        for (const JsonValue& folder : folders->items()) add_root(folder.find("uri"), workspace.roots);
      }
      add_root(call.parameters.find("rootUri"), workspace.roots);
      if (workspace.roots.empty()) workspace.roots.push_back(absolute_path("."));
    });
    stage_ = Stage::serving;
    connection_.answer(call.id, text(R"({{"capabilities":{{
  "positionEncoding":"utf-16",
  "textDocumentSync":{{"openClose":true,"change":2,"save":true}},
  "hoverProvider":true,
  "inlayHintProvider":true,
  "codeActionProvider":{{"codeActionKinds":["{}"],"resolveProvider":true}},
  "workspace":{{"workspaceFolders":{{"supported":true,"changeNotifications":true}}}}
}},"serverInfo":{{"name":"structlayout","version":"{}"}}}})",
                                     kReorderKind, version_));
    if (const JsonValue* options = call.parameters.find("initializationOptions")) use_settings(*options);
    hints_are_stale_ = false;
  }

  void shut_down(const Call& call) {
    session_.finish();
    stage_ = Stage::shut_down;
    connection_.answer(call.id, kNull);
  }

  void cancel(const Call& call) {
    if (const std::optional<Json> id = id_text(call.parameters.find("id")))
      connection_.fail(*id, Failure::cancelled, "the request was cancelled");
  }

  void use_settings(const JsonValue& all) {
    const JsonValue* ours = all.find("structlayout");
    if (!all.is_object() || all.items().empty()) return;
    try {
      session_.change([&](Workspace& workspace) {
        workspace.settings = std::make_shared<const driver::Request>(
            with_settings(given_, ours != nullptr ? *ours : all, workspace.roots));
      });
      hints_are_stale_ = true;
    } catch (const Error& error) {
      connection_.notify(
          "window/showMessage", json_object([&](JsonWriter& json) {
            json.member("type", 1U);
            json.member("message", text("structlayout: {}; {}", error.what(), error.diagnostic.next_step));
          }));
    }
  }

  void change_settings(const Call& call) { use_settings(call.parameters["settings"]); }

  void change_files(const Call& /*call*/) {
    hints_are_stale_ = true;
    session_.change([](Workspace& /*workspace*/) {});
  }

  void change_roots(const Call& call) {
    session_.change([&](Workspace& workspace) {
      for (const JsonValue& folder : call.parameters["event"]["removed"].items())
        std::erase(workspace.roots, path_of_uri(folder["uri"].string()));
      for (const JsonValue& folder : call.parameters["event"]["added"].items())
        add_root(folder.find("uri"), workspace.roots);
    });
  }

  void open_document(const Call& call) {
    const JsonValue& item = call.parameters["textDocument"];
    const std::string uri = item["uri"].string();
    const JsonValue* language = item.find("languageId");
    const bool is_c = language != nullptr && *language == "c";
    std::optional<std::string> path = path_of_uri(uri);
    if (!is_c && (language == nullptr || *language != "cpp") && !kind_of_file(path.value_or(uri)).is_known)
      return;
    auto source = std::make_shared<const Text>(Text::from_editor(item["text"].string()));
    saved_directives_[uri] = directives_in(*source);
    const auto add = [&](Workspace& workspace) {
      const std::string folder = workspace.roots.empty() ? absolute_path(".") : workspace.roots.front();
      if (!path)
        path = text("{}/untitled-{}.{}", folder, stable_digest(uri).substr(0, 8), is_c ? "c" : "cpp");
      workspace.documents[uri] = {uri, *path, version_in(call.parameters), source,
                                  std::make_shared<DocumentReader>()};
    };
    session_.change(add, uri);
  }

  void change_document(const Call& call) {
    const std::string uri = uri_in(call.parameters);
    const auto edit = [&](Workspace& workspace) {
      Document& document = workspace.documents.at(uri);
      for (const JsonValue& change : call.parameters["contentChanges"].items()) {
        const JsonValue* range = change.find("range");
        std::string words = change["text"].string();
        document.text = std::make_shared<const Text>(range != nullptr && !range->is_null()
                                                         ? document.text->with(read_range(*range), words)
                                                         : Text::from_editor(std::move(words)));
      }
      document.version = version_in(call.parameters);
      if (workspace.documents.size() > 1) hints_are_stale_ = true;
    };
    session_.change(edit, uri);
  }

  void save_document(const Call& call) {
    const std::string uri = uri_in(call.parameters);
    const auto note = [&](Workspace& workspace) {
      const std::string now = directives_in(*workspace.documents.at(uri).text);
      if (std::exchange(saved_directives_[uri], now) != now) ++workspace.saved_directives;
    };
    session_.change(note, uri);
  }

  void close_document(const Call& call) {
    const std::string uri = uri_in(call.parameters);
    saved_directives_.erase(uri);
    hints_are_stale_ = true;
    session_.change([&](Workspace& workspace) { workspace.documents.erase(uri); });
  }

  void hover(const Call& call) {
    const Position position = read_position(call.parameters["position"]);
    session_.answer(call.id, uri_in(call.parameters), Pace::quick,
                    [position, client = client_](const Order& order) {
                      return answer_at(order, position, [&](const Reading& reading, std::size_t offset) {
                        return hover_at(reading, *order.document.text, offset, client);
                      });
                    });
  }

  void page(const Call& call) {
    const Position position = read_position(call.parameters["position"]);
    session_.answer(call.id, uri_in(call.parameters), Pace::quick,
                    [position](const Order& order) { return answer_at(order, position, page_at); });
  }

  void targets(const Call& call) { connection_.answer(call.id, known_target_list()); }

  void hints(const Call& call) {
    const Range range = read_range(call.parameters["range"]);
    session_.answer(call.id, uri_in(call.parameters), Pace::quick, [range](const Order& order) {
      const Text& source = *order.document.text;
      return hints_within(*order.document.reader->read(order, Depth::function_bodies), source,
                          {source.offset(range.start), source.offset(range.end)});
    });
  }

  // An editor asks for actions at each move of the cursor. With a build, the proof may parse all its sources,
  // so it waits until the user chooses the action, if the editor can do that.
  void actions(const Call& call) {
    const Position position = read_position(call.parameters["range"]["start"]);
    const JsonValue* only = nested(call.parameters, {"context", "only"});
    if (only != nullptr && only->is_array() && std::ranges::none_of(only->items(), [](const JsonValue& kind) {
          return kind == "" || kind == "refactor" || kind == kReorderKind;
        }))
      return connection_.answer(call.id, "[]");
    session_.answer(
        call.id, uri_in(call.parameters), Pace::slow, [position, client = client_](const Order& order) {
          const Text& source = *order.document.text;
          const std::size_t offset = std::max(source.offset(position), source.line(position.line).begin);
          const std::optional<Shrinkable> record = shrinkable_at(*order.document.reader->read(order), offset);
          if (!record) return Json("[]");
          driver::Request request = order.workspace.request_for(order.document, order.checkpoint);
          if (client.resolves_edits && !request.build_folders.empty())
            return text("[{}]", unresolved_action(*record, order.document, offset));
          try {
            return text("[{}]", proven_action(*record, std::move(request), order.workspace, client));
          } catch (const Error& error) {
            return text("[{}]", client.disabled_actions ? disabled_action(*record, reason_in(error)) : "");
          }
        });
  }

  void resolve_action(const Call& call) {
    const JsonValue& data = call.parameters["data"];
    const auto work = [digest = data["digest"].string(), offset = data["offset"].whole(),
                       client = client_](const Order& order) {
      const std::optional<Shrinkable> record = shrinkable_at(*order.document.reader->read(order), offset);
      if (!record || digest != stable_digest(*order.document.text->bytes()))
        throw Refused(Failure::content_modified, "the record has changed since the action was offered");
      try {
        return proven_action(*record, order.workspace.request_for(order.document, order.checkpoint),
                             order.workspace, client);
      } catch (const Error& error) {
        throw Refused(Failure::refused, reason_in(error));
      }
    };
    session_.answer(call.id, data["uri"].string(), Pace::slow, work);
  }

  driver::Request given_;
  std::string version_;
  Connection connection_;
  Stage stage_ = Stage::starting;
  Client client_;
  std::map<std::string, std::string> saved_directives_;  // By URI.
  std::atomic<bool> hints_are_stale_ = false;  // By a change that is not in the hints' own document.
  Session session_{connection_};
};

}  // namespace

bool serve(driver::Request given, std::string version, Streams streams) {
  return Server(std::move(given), std::move(version), std::move(streams)).run();
}

}  // namespace structlayout::lsp
