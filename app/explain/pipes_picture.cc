#include <algorithm>
#include <cmath>
#include <map>

#include "app/common/estimate_text.h"
#include "app/common/html.h"
#include "app/explain/render.h"

namespace tilecalc::app {
namespace {

constexpr int kLeft = 60;
constexpr int kWidth = 880;
constexpr int kPitch = 18;

/// A pipe with more spans is drawn as the share of each pixel for which it is busy.
constexpr size_t kMostDrawnSpans = 300;

/// A long kernel also gets a picture of so many instructions from its start, in which the overlap can be seen.
constexpr size_t kOpeningSpans = 12;

std::string bar(double left, double width, int top, double opacity, std::string_view title) {
  return fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" opacity="{:.2f}">{}</rect>)", kLeft + left,
                     top, std::max(width, 0.5), kPitch - 4, opacity,
                     title.empty() ? "" : fmt::format("<title>{}</title>", html_text(title)));
}

std::string density_bars(const std::vector<Span>& spans, double scale, int top) {
  constexpr double kShades = 8;
  std::vector<double> busy(kWidth);
  for (const Span& span : spans) {
    const double begin = span.begin * scale;
    const double end = std::min<double>(span.end * scale, kWidth);
    for (auto pixel = static_cast<int>(begin); pixel < end; ++pixel) {
      busy[pixel] +=
          (std::min<double>(end, pixel + 1) - std::max<double>(begin, pixel)) * span.busy / (span.end - span.begin);
    }
  }
  for (double& share : busy) share = std::ceil((share * kShades) - 0.05) / kShades;
  std::string bars;
  for (int first = 0, end = 0; first < kWidth; first = end) {
    while (end < kWidth && busy[end] == busy[first]) ++end;
    if (busy[first] > 0) bars += bar(first, end - first, top, busy[first], "");
  }
  return bars;
}

std::string span_bars(const std::vector<Span>& spans, const Timeline& timeline, double scale, int top) {
  std::string bars;
  for (const Span& span : spans) {
    const auto& [name, place] = timeline.labels.at(span.label);
    const double width = std::min<double>(span.end * scale, kWidth) - (span.begin * scale);
    bars += bar(span.begin * scale, width > 3 ? width - 1 : width, top, span.busy / (span.end - span.begin),
                fmt::format("{}{}{}: an estimate of {:.3g} us", name, place.empty() ? "" : " at ", place, span.busy));
  }
  return bars;
}

std::string picture_of(const Track& track, const Timeline& timeline, double end) {
  std::string body;
  int top = 0;
  for (size_t row = 0; row < kPipesInFlow.size(); ++row) {
    std::vector<Span> spans;
    std::ranges::copy_if(track.spans, std::back_inserter(spans),
                         [&](const Span& span) { return span.pipe == kPipesInFlow[row]; });
    if (spans.empty()) continue;
    std::erase_if(spans, [&](const Span& span) { return span.begin >= end; });
    body += fmt::format(
        R"(<text class="name" x="{}" y="{}">{}</text><rect class="lane" x="{}" y="{}" width="{}" height="{}"/><g class="{}">{}</g>)",
        kLeft - 6, top + 7, to_text(kPipesInFlow[row]), kLeft, top, kWidth, kPitch - 4,
        colour_class(static_cast<int64_t>(row)),
        spans.size() > kMostDrawnSpans ? density_bars(spans, kWidth / end, top)
                                       : span_bars(spans, timeline, kWidth / end, top));
    top += kPitch;
  }
  for (int quarter = 0; quarter <= 4; ++quarter) {
    body += fmt::format(R"(<text x="{}" y="{}">{}</text>)", kLeft + (kWidth * quarter / 4), top + 6,
                        time_text(end * quarter / 4));
  }
  return fmt::format(
      R"(<div class="wide"><svg class="pipes" role="img" aria-label="the pipes over time" viewBox="0 0 {} {}">{}</svg></div>)",
      kLeft + kWidth + 30, top + 16, body);
}

/// Returns when every pipe but the scalar one has had a few instructions, apart from any that have very few.
double end_of_opening(const Track& track) {
  std::array<size_t, kCorePipes> counts{};
  double end = 0;
  for (const Span& span : track.spans) {
    if (span.pipe == CorePipe::kScalar || ++counts.at(static_cast<size_t>(span.pipe)) != kOpeningSpans) continue;
    if (span.end < track.end / 8) end = std::max(end, span.end);
  }
  return end;
}

}  // namespace

std::string pipes_picture(const Estimate& estimate) {
  std::map<bool, const Track*> slowest;  // by whether it is a cube core's
  for (const Track& track : estimate.timeline.tracks) {
    const Track*& known = slowest[track.is_cube];
    if (known == nullptr || track.end > known->end) known = &track;
  }
  std::string html;
  for (const auto& [is_cube, track] : slowest) {
    if (track->end <= 0) continue;
    html += fmt::format("<h3>{} <span>the slowest, after the launch</span></h3>{}", html_text(track->name),
                        picture_of(*track, estimate.timeline, track->end));
    if (const double end = end_of_opening(*track); end > 0) {
      html += fmt::format("<h3><span>its start, magnified</span></h3>{}", picture_of(*track, estimate.timeline, end));
    }
  }
  return html;
}

}  // namespace tilecalc::app
