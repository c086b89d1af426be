// The share of faults found, against time on a logarithmic axis.
#include <algorithm>
#include <cmath>

#include "cli/strings.h"
#include "mutants/tool/results.h"

namespace objcfuzz::mutants {
namespace {

constexpr double kLeft = 60, kRight = 520, kTop = 20, kBottom = 320;
constexpr double kFirstSecond = 0.01, kLastSecond = 100;
// By fuzzer. People with any common colour blindness can tell them apart.
constexpr const char* kColours[std::size(kFuzzers)] = {"#0072b2", "#009e73", "#cc79a7", "#d55e00"};

double X(double seconds) {
  const double share = std::log(std::clamp(seconds, kFirstSecond, kLastSecond) / kFirstSecond) /
                       std::log(kLastSecond / kFirstSecond);
  return kLeft + share * (kRight - kLeft);
}

double Y(size_t part, size_t whole) {
  return kBottom - (kBottom - kTop) * static_cast<double>(part) / static_cast<double>(whole);
}

std::string Label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     EscapeXml(text));
}

std::string Axes() {
  std::string svg;
  for (const double seconds : {kFirstSecond, 0.1, 1.0, 10.0, kLastSecond}) {
    svg += fmt::format("<path d='M{:.0f} {}V{}' stroke='#ddd'/>\n", X(seconds), kTop, kBottom);
    svg += Label(X(seconds), kBottom + 18, "middle", fmt::format("{:g} s", seconds));
  }
  for (size_t percent = 0; percent <= 100; percent += 25) {
    svg += fmt::format("<path d='M{} {:.0f}H{}' stroke='#ddd'/>\n", kLeft, Y(percent, 100), kRight);
    svg += Label(kLeft - 8, Y(percent, 100) + 4, "end", fmt::format("{}%", percent));
  }
  return svg + Label((kLeft + kRight) / 2, kBottom + 42, "middle",
                     "Share of its faults that each fuzzer has found, against time");
}

std::string Curve(const Column& column, double legend_y) {
  std::string path = fmt::format("M{} {}", kLeft, kBottom);
  size_t found = 0;
  for (const double seconds : column.TimesToFind()) {
    path += fmt::format("H{:.1f}V{:.1f}", X(seconds), Y(++found, column.results.size()));
  }
  path += fmt::format("H{:.1f}M{} {}h28", X(column.time_limit), kRight + 16, legend_y);
  const char* colour = kColours[std::ranges::find(kFuzzers, column.fuzzer) - kFuzzers];
  return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='2'{}/>\n", path, colour,
                     column.build == "plain" ? " stroke-dasharray='5 3'" : "") +
         Label(kRight + 52, legend_y + 4, "start",
               fmt::format("{} ({}/{})", column.Title(), found, column.results.size()));
}

}  // namespace

std::string PlotSvg(std::span<const Column> columns) {
  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 375' font-family='sans-serif' "
      "font-size='13'>\n<title>Faults found against time</title>\n"
      "<rect width='100%' height='100%' fill='white'/>\n" +
      Axes();
  double legend_y = kTop;
  for (const Column& column : columns) svg += Curve(column, legend_y += 22);
  return svg + "</svg>\n";
}

}  // namespace objcfuzz::mutants
