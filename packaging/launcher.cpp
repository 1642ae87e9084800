// bin/rabbitmq-graph of the download. It is linked statically, so that it needs nothing of the host, not even
// a shell, and starts the real program with the loader and the libraries that lie beside that.

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  // Unlike argv[0] this is always a path, and unlike /proc/self/exe it is always there.
  const auto* self =
      reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  std::error_code unreadable;
  const auto bundle =
      std::filesystem::canonical(self, unreadable).parent_path().parent_path() / "lib/rabbitmq-graph";

  setenv("GVBINDIR", (bundle / "graphviz").c_str(), 1);
  setenv("FONTCONFIG_FILE", (bundle / "fonts.conf").c_str(), 1);
  // What this names was built for the host's C library.
  unsetenv("LD_PRELOAD");

  // The loader has our name, which is what `ps` and `top` then show. $ORIGIN is the program's folder, whose
  // own name may hold a colon.
  std::vector<std::string> words{bundle / "rabbitmq-graph", "--library-path", "$ORIGIN", bundle / "program"};
  words.insert(words.end(), argv + 1, argv + argc);
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  execv(pointers[0], pointers.data());

  std::perror(("rabbitmq-graph: cannot run " + words[0]).c_str());
  std::fputs(
      "rabbitmq-graph: keep the unpacked folder whole, and link to its program instead of copying that\n",
      stderr);
  return 2;
}
