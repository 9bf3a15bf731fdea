import{card as We,empty as Ge,html as P,label as Ye,number as Ke,openToolForm as re,readable as Ve,useRemote as Je}from"../greenroom.js";var Qe={enrolled:"",sent:"&draftStatus=sent",replied:"&outcome=replied",bounced:"&outcome=bounced",unsubscribed:"&outcome=unsubscribed"};async function H(e,t){let{campaigns:o,next_cursor:a}=await e.read("list_campaigns",t&&{cursor:t}),n=a?(await H(e,a)).campaigns:[];return{campaigns:[...o,...n]}}function le({workspace:e}){let[t,o]=Je(e,()=>Promise.all([H(e),e.read("get_campaign_results")])),n=P`<button class="primary" onClick=${()=>re(e,"create_campaign",{title:"New campaign",action:"Create campaign"})}>New campaign</button>`;function r({id:l,...d},u){let{name:m,...s}=d,p=P`
      <button class="small" onClick=${()=>re(e,"update_campaign",{title:"Edit campaign",fields:Object.keys(d),editing:d,fixed:{campaignId:l}})}>Edit</button>`,f=([g,$])=>P`
      <a href=${e.href(`influencers?campaignId=${l}${$}`)}>
        <b>${Ke(u?.[g]??0)}</b><small>${Ye(g)}</small>
      </a>`;return We({title:m,actions:p},P`<div class="stack">
        <div class="campaign-results">${Object.entries(Qe).map(f)}</div>
        ${Ve(s)}
      </div>`)}function i([{campaigns:l},{results:d}]){let u=({id:m})=>d.find(s=>s.campaignId===m);return l.length?P`<div class="stack narrow">
      <div class="row lead">
        <p class="muted">A campaign's brief tells the agent what to write.</p>
        ${n}
      </div>
      ${l.map(m=>r(m,u(m)))}
    </div>`:Ge("send","No campaigns yet","A campaign's brief tells the agent what to write.",n)}return o??i(t)}import{badge as te,card as pt,confirmAction as W,copy as ht,count as ft,empty as G,html as w,moment as ne,toast as q,until as gt,useEffect as $t,usePager as bt,useRemote as wt}from"../greenroom.js";import{confirmDanger as ze,count as Ze,html as Q,openDialog as et,Store as tt,toast as nt,useStore as ot}from"../greenroom.js";var ce=(e,{id:t,notes:o},a,n)=>e.act("answer_check",{influencerId:t,notes:o,mayContact:a},n),de=({handle:e,notes:t})=>Q`<p class="option"><span><small>Notes on @${e}</small>${t}</span></p>`;function z(e,t,o){let a=t.map(l=>({...l})),n=new tt,r=t.length>1?Ze(t.length,"influencer"):`@${t[0].handle}`;async function i(){try{for(;a.length;a.shift())await ce(e,a[0],!0,{wait:a.length===1})}catch(l){throw Object.assign(a[0],l.details),n.update({subject:JSON.stringify(a[0])}),l}nt(`${r} may be contacted.`),o?.()}et({title:`May ${r} be contacted?`,action:"Allow contact",deliberate:!0,watched:n,submit:i,body(){return ot(n),Q`${a.map(de)}<p>Email that is already approved will be sent.</p>`}})}function T(e,t){if(!t.needs_check)return t.notes&&de(t);let o=()=>ze({title:`Do not contact @${t.handle}?`,text:"They are graded X, and nothing that is waiting for them is sent.",action:"Grade X",submit:()=>ce(e,t,!1)});return Q`<div class="notice warn stack check">
    <b>Nothing goes to @${t.handle} until someone answers this note.</b>
    <q>${t.notes??"The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${()=>z(e,[t])}>May be contacted</button>
      <button type="button" class="danger" onClick=${o}>Do not contact</button>
    </div>
  </div>`}import{badge as L,closeDialogs as ue,confirmAction as me,html as O,moment as Z,number as st,only as at,openAction as it,openDialog as rt,readable as lt,useRemote as ct}from"../greenroom.js";var pe={unsubscribed:"This address has unsubscribed",imported:"This address opted out in an imported list",graded:"This address belongs to someone graded X",bounced:"Mail to this address bounced"},dt={reply:["Reply","good"],auto_reply:["Automatic reply",null],bounce:["Bounce","bad"],unsubscribe:["Unsubscribed","bad"]};function ut(e){return e?e.error?.code==="delivery_unknown"?L("pending","Outcome unknown"):e.error?.code==="cancelled"?L("cancelled"):L(e.status,e.captured?"Captured locally":void 0):L("none","No draft")}function mt({channel:e,email:t,sender:o,sent_at:a,approved_at:n,error:r}){let i=e==="dm"?"Instagram DM":`Email to ${t}`,l=a?`sent ${Z(a)}`:n&&`approved ${Z(n)}`;return[i,o&&`from ${o.address}`,l,r?.error].filter(Boolean).join(" · ")}function F(e,{id:t,handle:o},a){function n(c){return ue(),ee(e,c)}function r({handle:c,grade:p}){ue();let f=p==="X"?"They stay on the do-not-contact list.":"A later import could add them again. To prevent all contact, grade them X first.";return me(e,"delete_influencer",{influencerId:t},{title:`Delete @${c}?`,intro:`Their details, drafts and replies are erased for good. ${f}`,action:"Delete",danger:!0,done:a})}let i=({email:c,suppressed:p})=>me(e,"allow_address",{influencerId:t},{title:`Allow email to ${c}?`,intro:`${pe[p]}. Allow it only if they asked you to, or the fault is mended.`,action:"Allow email",danger:!0}),l=(c,p)=>e.act("enroll_influencer",{influencerId:t,campaignId:c,enrolled:p}),d=({campaignId:c,campaignName:p,enrolled:f,draft:g})=>O`<li>
    <div class="lines">
      <b>${p}</b>
      ${g&&O`<small>${mt(g)}</small><small>${g.text}</small>`}
    </div>
    ${ut(g)}
    <button type="button" class="small" onClick=${()=>l(c,!f)}>
      ${f?"Take out":"Enrol again"}
    </button>
  </li>`,u=({id:c,kind:p,sender:f,subject:g,text:$,received_at:y})=>O`
    <div class="option" key=${c}>
      <span>
        <small>${L(null,...dt[p])} ${f} · ${Z(y)} · ${g}</small>
        ${$}
      </span>
    </div>`;function m(c){let{name:p,email:f,followers:g,grade:$,category:y,bio:k,enrollments:h,replies:b}=c;return O`
      ${c.suppressed&&O`<div class="notice warn row lead">
          <span>${pe[c.suppressed]}, so it gets no email.</span>
          ${$!=="X"&&O`<button type="button" class="small" onClick=${()=>i(c)}>Allow again</button>`}
        </div>`}
      ${T(e,c)}
      ${lt({name:p,email:f,followers:st(g),grade:$,category:y,bio:k})}
      <div class="row">
        <button type="button" onClick=${()=>n(c)}>Edit</button>
        <button type="button" class="danger" onClick=${()=>r(c)}>Delete</button>
      </div>
      ${b.length>0&&O`<h3>Replies</h3>${b.map(u)}`}
      ${h.length>0&&O`<h3>Campaigns</h3><ul class="rows card sample">${h.map(d)}</ul>`}`}function s(){let c=()=>e.read("get_influencer",{influencerId:t}),[p,f]=ct(e,c);return f??m(p)}rt({title:`@${o}`,body:s})}var he=["handle","name","email","followers","grade","category","bio","notes"];async function ee(e,t){let{input:o}=await e.get("forms/add_influencer");for(let n of["handle","email"])o.properties[n].format="text";let a=n=>["update_influencer",{...n,influencerId:t.id,liftX:t.grade==="X"}];await it(e,{title:t?`Edit @${t.handle}`:"Add an influencer",action:"Save",schema:at(o,he),initial:t,unchanged:t&&a(Object.fromEntries(he.map(n=>[n,t[n]]))),call:n=>t?a(n.changes()):["add_influencer",n.values()]})}var fe=({deliveries:e,held:t,next:o})=>!e.length&&!t&&!o;function Y(e,t,{intro:o,none:a,actions:n}){let r=bt(),i=s=>e.read("list_deliveries",s),[l,d]=wt(e,i,{state:t,after:r.cursor});$t(()=>{r.cursor&&l&&fe(l)&&r.reset()},[l]);function u(s){let{influencerId:c,campaignId:p,handle:f,name:g,campaign:$,to:y,subject:k,text:h}=s,{error:b,obstacle:_,sender:C}=s,v=t!=="failed"&&(_??s.waiting),S=s.needs_check&&(t==="ready"?!s.block:!_),M={title:g?`${g} (@${f})`:`@${f}`,about:[$,y,C&&`from ${C}`].filter(Boolean).join(" · ")};return w`<div key="${c}/${p}">${pt(M,w`
      <div class="stack">
        ${b&&w`<p class="notice bad">${b}</p>`}
        ${v&&!S&&w`<p class="notice warn">${v}</p>`}
        ${t!=="sent"&&T(e,{...s,id:c})}
        <p class="option"><span>${k&&w`<small>${k}</small>`}${h}</span></p>
      </div>
      <footer>${n(s,{influencerId:c,campaignId:p})}</footer>`)}</div>`}function m({deliveries:s,held:c,held_back:p,next:f}){return fe(l)?[a,r.view(null)]:w`<div class="stack narrow">
      <p class="muted">${o}</p>
      ${s.map(u)}
      ${c>0&&w`<section class="stack" aria-label="Held back">
          <h2>Held back: ${ft(c,"message")}</h2>
          ${p.map(u)}
        </section>`}
      ${r.view(f)}
    </div>`}return d??m(l)}function be({workspace:e}){async function t(i,l){await e.act("mark_dm_sent",l),q(`The DM to @${i} is marked as sent. You can undo that under Sent.`)}let o=({handle:i,block:l,obstacle:d},u)=>W(e,"release_dm",{...u,block:l},{title:`Release the DM to @${i}?`,intro:`${d} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,action:"Release",danger:!0});async function a({handle:i},l){await e.act("cancel_message",l),q(`The DM to @${i} is cancelled. You can bring it back under Failed.`)}let n=(i,l)=>w`
    <button onClick=${()=>F(e,{id:l.influencerId,handle:i.handle})}>
      Open @${i.handle}
    </button>
    ${i.block&&w`<button onClick=${()=>o(i,l)}>Release</button>`}
    <button onClick=${()=>a(i,l)}>Do not send</button>`,r=({handle:i,text:l,link:d},u)=>w`
    <button onClick=${()=>ht(l)}>Copy text</button>
    <a class="button" href=${d} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${()=>t(i,u)}>Mark as sent</button>`;return Y(e,"ready",{intro:"Instagram does not let a business start a conversation through its API, so you send these yourself.",none:G("send","Nothing to send","Instagram DMs that you approve in Review wait here for you to send them."),actions:(i,l)=>(i.obstacle?n:r)(i,l)})}function we({workspace:e}){async function t({handle:n},r){await e.act("send_message_now",r),q(`The email to @${n} is on its way.`)}let o=({handle:n,to:r},i)=>W(e,"cancel_message",i,{title:`Stop the email to @${n}?`,intro:`Nothing goes to ${r}. It moves to Failed, from where you can send it after all.`,action:"Do not send",danger:!0}),a=({next_try:n})=>n&&w`<small>Next try: ${gt(n)>0?ne(n):"now"}</small>`;return Y(e,"queued",{intro:"Approved email that has not left yet. Send now also goes past the daily limit.",none:G("check","No email is waiting","Approved email waits here until it is sent."),actions:(n,r)=>w`
      ${n.obstacle?w`<small>If that is still so at its turn, it moves to Failed.</small>`:a(n)}
      <button onClick=${()=>o(n,r)}>Cancel</button>
      <button disabled=${!!(n.obstacle||n.needs_check)} onClick=${()=>t(n,r)}>Send now</button>`})}var yt={replied:"good",bounced:"bad",unsubscribed:"bad"};function ye({workspace:e}){async function t({handle:o},a){await e.act("unmark_dm_sent",a),q(`The DM to @${o} is back under Ready to send.`)}return Y(e,"sent",{intro:"Email that the mail server accepted, and DMs that you marked as sent.",none:G("send","Nothing sent yet","Approve a draft in Review, and it appears here once it has gone out."),actions:(o,a)=>w`
      ${o.captured?te("pending","Captured locally, not delivered"):te("sent")}
      ${o.outcomes.map(n=>te(n,void 0,yt[n]))}
      <small>${ne(o.sent_at)}</small>
      ${o.channel==="dm"&&w`<button class="small" onClick=${()=>t(o,a)}>Mark as not sent</button>`}`})}var ge="delivery_unknown",$e=e=>`It was last approved at ${ne(e)}. Look in your sent mail from then on.`;function ve({workspace:e}){function t(n,r){let{handle:i,error_code:l,approved_at:d}=n,{resend_to:u,resend_from:m}=n,s={...r,to:u,sender:m,approvedAt:d},c=()=>q(u?`The email to @${i} is queued again.`:`The DM to @${i} is under Ready to send again.`);return l!==ge?e.act("resend_message",s).then(c):W(e,"resend_message",s,{title:`Send it again, to ${u}?`,intro:`It may have reached @${i}. ${$e(d)} Otherwise they could get it twice.`,action:"Send again",danger:!0,done:c})}function o({to:n,approved_at:r},i,l){let d={...i,happened:l,approvedAt:r};return W(e,"resolve_message",d,{title:`Record the email to ${n} as ${l?"sent":"not sent"}?`,intro:`${$e(r)} This cannot be changed later.`,action:l?"It was sent":"It was not sent"})}function a(n,r){let{influencerId:i,handle:l,error_code:d,resend_to:u,obstacle:m}=n,s=n.resend_from===n.sender?"":` from ${n.resend_from}`;return w`
      ${m&&w`<small>It cannot be sent again. ${m}</small>`}
      ${d===ge&&w`<button onClick=${()=>o(n,r,!0)}>It was sent</button>
          <button onClick=${()=>o(n,r,!1)}>It was not sent</button>`}
      ${m?w`<button onClick=${()=>F(e,{id:i,handle:l})}>Open @${l}</button>`:w`<button class="wraps" onClick=${()=>t(n,r)}>
              ${u?`Send again to ${u}${s}`:"Move to Ready to send"}
            </button>`}`}return Y(e,"failed",{intro:"Sending one again is logged as a new approval by you.",none:G("check","No failed deliveries","An approved message that was cancelled or could not be sent appears here, with the reason."),actions:a})}import{badge as _e,html as A,number as vt,only as _t,readable as kt}from"../greenroom.js";var Ct={model:"the model",template:"a template, not a model",agent:"the agent"},ke={matches:({proposal_data:e})=>Array.isArray(e.variants)&&"influencer"in e,choices:()=>({variant:1}),keys:({proposal:e,choose:t})=>Object.fromEntries(e.proposal_data.variants.map((o,a)=>[a+1,()=>t({variant:a+1})])),preview:Et,editor({proposal:e,schema:t,choices:o}){let{variants:a,subject:n}=e.proposal_data,r=n===null?["text"]:["subject","text"];return{schema:{..._t(t,r),required:r},initial:{subject:n,text:a[o.variant-1]}}}},St=({proposal_data:e,result:t})=>e.variants.indexOf(t?.text)+1;function Et({workspace:e,proposal:t,choices:o,choose:a}){let{influencer:n,campaign:r,to:i,subject:l,variants:d,grade:u,generator:m}=t.proposal_data,{from:s,signature:c,note:p,notes:f,held:g}=t.proposal_data,$=!!a&&n.needs_check,y=St(t),k=t.status==="executed"?"Sent":"Approved",h=n.followers!==null&&`${vt(n.followers)} followers`,b=[n.name,`@${n.handle}`,h,u&&`grade ${u}`],_=(C,v)=>A`<label class="option">
    ${a&&A`<input type="radio" name="variant" checked=${o.variant===v+1}
        onInput=${()=>a({variant:v+1})} />`}
    <span><small>Variant ${v+1} ${y===v+1&&_e("sent",k)}</small>${C}</span>
  </label>`;return A`
    ${p&&A`<p class="notice warn">${p}</p>`}
    ${a&&g&&!$&&A`<p class="notice warn">${g}</p>`}
    ${T(e,{...n,notes:f,needs_check:$})}
    ${kt({to:b.filter(Boolean).join(" · "),by:i?`Email to ${i}`:"Instagram DM, which you send by hand",...s&&{from:s},campaign:r.name,...l&&{subject:l}})}
    <fieldset class="variants">
      <legend>Written by ${Ct[m]}</legend>
      ${d.map(_)}
    </fieldset>
    ${c&&A`<p class="option"><span><small>Signature</small>${c}</span></p>`}
    ${t.result?.text&&!y&&A`<p class="option">
        <span><small>The reviewer's text ${_e("sent",k)}</small>${t.result.text}</span>
      </p>`}`}import{badge as Re,card as Vt,count as je,empty as Me,html as I,label as Jt,labelled as ae,number as Pe,searchBox as Qt,select as R,table as zt,tickBox as Zt,useEffect as en,useRemote as Le,useSelection as tn}from"../greenroom.js";import{count as Ce,openForm as It,toast as Ot}from"../greenroom.js";var oe=50;function Se(e,t,o){async function a(r){let[i,l]=[[...o.ids],r.values().campaign],d=0;for(;i.length;)try{let m={campaignId:l,influencerIds:i.slice(0,oe)};await e.act("enroll_influencer",m,{wait:i.length<=oe}),i.splice(0,oe)}catch(m){let s=i.indexOf(m.details?.influencerId);if(s<0)throw m;i.splice(s,1),d+=1}let u=d?` Left out ${Ce(d,"influencer")} that had been deleted.`:"";Ot(`Enrolled in ${t[l]}.${u}`),o.clear()}let n=Object.keys(t);It({title:`Enrol ${Ce(o.ids.length,"influencer")}`,intro:!n.length&&"There is no campaign yet. Create one under Campaigns first.",action:"Enrol",schema:{properties:{campaign:{enum:n,names:t}},required:["campaign"]},submit:a})}import{useEffect as xt,useState as At}from"../greenroom.js";var Tt=["search","tier","grade","needsCheck","category","campaignId","draftStatus","outcome","page"];function Ee(e){let t=new URLSearchParams(location.hash.split("?")[1]),o=Object.fromEntries(Tt.map(n=>[n,t.get(n)??""])),a=Math.max(1,Number.parseInt(o.page,10)||1);return{...o,page:a,campaignId:t.get("campaignId")??e??""}}function Ie(e){let[t,o]=At(()=>Ee(e));xt(()=>{let n=()=>o(Ee(e));return addEventListener("hashchange",n),()=>removeEventListener("hashchange",n)},[]);function a(n){let r={...t,page:1,...n};r.campaignId||Object.assign(r,{draftStatus:"",outcome:""});let i=Object.entries(r).filter(([d,u])=>d==="page"?u>1:u||d==="campaignId"&&e),l=i.length?`?${new URLSearchParams(i)}`:"";history.replaceState(null,"",location.hash.split("?")[0]+l),o(r)}return[t,a]}import{bar as Bt,count as Te,html as J,loading as Xt,number as D,openDialog as Ht,Store as Wt,toast as Gt,useStore as Yt}from"../greenroom.js";import{count as U,html as E,label as Nt,labelled as Oe,number as B,select as N,table as Dt}from"../greenroom.js";var Rt=5,se=500,jt={"":"Detect the encoding","utf-8":"UTF-8","utf-16":"UTF-16",cp949:"Korean (CP949)",cp1252:"Western (CP1252)"},xe={"":"Only wishes about contact",ignore:"Not imported",handle:"Instagram handle",link:"Profile URL",...Oe(["name","first_name","last_name","email","followers","grade","category"]),...Oe(["bio","notes","status","platform","needs_check"]),opt_out:"Do not contact",opt_in:"May be contacted"},Mt=["ignore","notes","status","opt_out","opt_in"],Pt={rows:{opt_out:"Do not contact them",people:"Ordinary people",ignore:"Leave out"},columns:{opt_out:"Yes means do not contact",opt_in:"Yes means may be contacted",notes:"Keep it as notes",ignore:"Do not import it"}},V=e=>e.questions.filter(({answer:t})=>!t).length,Ae=(e,t)=>[e.sheet?.questions.length>0&&Lt(e,t),e.sheet&&!V(e.sheet)&&Ft(e.sheet),qt(e,t),e.sheet?.rows.length>0&&Ut(e.sheet.rows)];function Lt({sheet:e,choices:t},o){function a({text:r,choice:i,key:l,answers:d,answer:u}){let m=Object.fromEntries(d.map(c=>[c,Pt[i][c]])),s=c=>o({choices:{...t,[i]:{...t[i],[l]:c}}});return E`<div class="question" key="${i} ${l} ${r}">
      <span>${r}</span>
      ${N(r,u??"",{...!u&&{"":"Choose…"},...m},s)}
    </div>`}let n=V(e);return E`<div class="notice stack ${n?"warn":""}">
    <b>${n?`Answer ${U(n,"question")} before anything is imported`:"Your answers"}</b>
    ${e.questions.map(a)}
  </div>`}function Ft({source:e,rows:t,held:o,opt_outs:a,refused:n,warnings:r,layout:i}){let l=t.filter(p=>p.grade==="X").map(p=>`@${p.handle}`),d=new Set(o),u=t.filter(p=>d.has(p.handle)).map(p=>`@${p.handle}: ${p.notes??""}`),m=p=>p.map(({row:f,cause:g})=>`Row ${f}: ${g}`),s=a.length,c=[`Read as ${e}.`,i.sheets.length>1&&`The file has ${U(i.sheets.length,"sheet")}.`,s>0&&`${B(s)} more ${s>1?"addresses":"address"} opted out.`];return E`
    <div>
      <h3>${U(t.length,"row")} ready to import</h3>
      <p class="muted">${c.filter(Boolean).join(" ")}</p>
    </div>
    ${K(l,`${B(l.length)} will be graded X, do not contact`)}
    ${K(u,`${B(u.length)} will get nothing until their note has been answered`)}
    ${K(m(n),`${U(n.length,"row")} will be left out`)}
    ${K(m(r),`${U(r.length,"cell")} to check, in rows that will be imported`)}`}function K(e,t){return e.length?E`<div class="notice warn row-notes">
    <b>${t}</b>
    <ul tabindex="0" aria-label=${t}>
      ${e.slice(0,se).map(o=>E`<li>${o}</li>`)}
      ${e.length>se&&E`<li>…and ${B(e.length-se)} more.</li>`}
    </ul>
  </div>`:null}function qt({layout:e,choices:t,encoding:o},a){let n=Object.fromEntries((e?.sheets??[]).map(s=>[s,s])),r=Array.from({length:Math.max(10,(e?.header_row??0)+1)},(s,c)=>c?`Titles in row ${c}`:"No row of titles"),i=()=>({...t,sheet:e.sheet,header_row:e.header_row}),l={"":"A list of people",...e?.sheets.length>1&&{sheet:"Do not contact anyone on this sheet"},file:"Do not contact anyone in this file"},d=t.opt_outs==="file"?"file":null;function u(s,c){let p=Object.entries(t.columns??{}).filter(([g,$])=>g!==s&&($!==c||Mt.includes(c))),f=Object.fromEntries(c?[...p,[s,c]]:p);return a({choices:{...i(),columns:f}})}let m=({letter:s,title:c,field:p,example:f})=>{let g=c||`Column ${s}`,{"":$,...y}=xe,k=p&&!t.columns?.[s]?y:xe;return E`<div key=${s}>
      <b>${g}</b>
      <small>${f||"Empty"}</small>
      ${N(`Read ${g} as`,p??"",k,h=>u(s,h))}
    </div>`};return E`
    <div class="row">
      ${N("Kind of list",t.opt_outs??"",l,s=>a({choices:{...t,opt_outs:s||null}}))}
      ${e?.sheets.length>1&&N("Sheet",e.sheet,n,s=>a({choices:{sheet:s,opt_outs:d}}))}
      ${e&&N("Header",e.header_row,r,s=>a({choices:{...i(),header_row:Number(s),columns:{},rows:{}}}))}
      ${!e?.sheet&&N("Encoding",o,jt,s=>a({encoding:s}))}
    </div>
    ${e&&E`<div class="column-map">${e.columns.map(m)}</div>`}`}function Ut(e){let t=["handle","name","email","followers","grade","notes"].filter(n=>e.some(r=>n in r)),o=n=>r=>n==="followers"?B(r[n]):r[n],a=Object.fromEntries(t.map(n=>[Nt(n),o(n)]));return E`<div class="card sample">${Dt(e.slice(0,Rt),a)}</div>`}var Ne=4;function Kt({rows:e,opt_outs:t,chunk_rows:o}){let a=(i,l)=>Array.from({length:Math.ceil(i.length/l)},(d,u)=>i.slice(u*l,(u+1)*l)),n=i=>e.filter(l=>l.grade==="X"===i),r=[...a(n(!0),o/2),...a(n(!1),o)];return[...a(t,o).map(i=>({optOuts:i})),...r.map(i=>({rows:i}))]}function De(e){let t=Object.assign(new Wt,{file:null,encoding:"",choices:{}}),o=0;async function a(d){let u=++o;t.update({...d,sheet:null,problem:null,progress:null});let{file:m,encoding:s,choices:c}=t;if(!m)return;if(m.size>Ne*2**20){let g=`The file is over ${Ne} MB. Split it, or use greenroom influencers import.`;return t.update({problem:g})}let p=new URLSearchParams({encoding:s,name:m.name,choices:JSON.stringify(c)}),f=await e.request("POST",`sheets?${p}`,m).then(g=>({sheet:g,layout:g.layout}),({message:g,details:$})=>({problem:g,...$?.columns&&{layout:$}}));o===u&&t.update({...f,subject:u})}async function n({target:d}){let u=t.sheet?Kt(t.sheet):[];if(t.file&&!t.sheet&&!t.problem)throw new Error("The file is still being read. Look over the preview, then import it.");if(t.sheet&&V(t.sheet))throw new Error("Nothing was imported. Once each question is answered, press Import again.");if(!u.length)throw new Error("Choose a file that has at least one row to import.");let m={chunks:0,rows:0,created:0,updated:0,unchanged:0,kept:0,held:0},s=t.progress??m;for(t.update({progress:s});s.chunks<u.length&&d.isConnected;){let _=u[s.chunks],C=_===u.at(-1),v=await e.act("import_influencers",_,{wait:C});for(let S of["created","updated","unchanged"])s[S]+=v[S];s.kept+=v.kept_x.length,s.held+=v.needs_check.length,s.rows+=_.rows?.length??0,s.chunks+=1,t.update({progress:s})}let{rows:c,created:p,updated:f,unchanged:g,kept:$,held:y}=s,k=$?` ${D($)} stay graded X.`:"",h=y?` ${D(y)} held for a check.`:"",b=`${D(p)} new, ${D(f)} updated, ${D(g)} unchanged`;Gt(`Imported ${Te(c,"row")}: ${b}.${k}${h}`)}let r=()=>J`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({target:d})=>a({file:d.files[0],choices:{},layout:null})} />
      ${!t.file&&J`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`}
    </label>`;function i(){let{file:d,sheet:u,problem:m,progress:s}=Yt(t);return s?J`<p role="status">
          ${D(s.rows)} of ${Te(u.rows.length,"row")} imported.
        </p>
        ${Bt(s.rows/(u.rows.length||1))}`:[r(),m&&J`<p class="notice bad" role="alert">${m}</p>`,d&&!u&&!m&&Xt(),d&&Ae(t,a)]}Ht({...{title:"Import influencers",action:"Import",wide:!0,watched:t},submit:n,body:i})}var Fe=25,nn={"":"Any tier",...ae(["nano","micro","mid","macro","mega"])},on={"":"Any grade",...Object.fromEntries(["A++","A+","A","B","C","X"].map(e=>[e,e]))},sn={"":"Any draft",none:"No draft",...ae(["pending","approved","sent","rejected","failed"])},an={"":"Any outcome",...ae(["replied","bounced","unsubscribed"])};function qe({workspace:e,item:t}){let[[o,a],n]=[Ie(t),tn()],{page:r,...i}=o,l=Object.fromEntries(Object.entries(i).filter(([,h])=>h)),[d,u]=Le(e,()=>Promise.all([H(e),e.read("list_categories"),e.read("list_influencers",{needsCheck:!0,perPage:1})])),[m,s]=Le(e,async h=>({...await e.read("list_influencers",h),page:h.page}),{...l,needsCheck:!!l.needsCheck,page:r,perPage:Fe}),c=h=>b=>a({[h]:b}),p=Math.max(1,Math.ceil((m?.total??0)/Fe));en(()=>{m?.page===r&&r>p&&a({page:p})},[m]);async function f(){let h=[];do h.push(await e.read("export_influencers",{after:h.at(-1)?.next}));while(h.at(-1).next);let b=URL.createObjectURL(new Blob(h.map(_=>_.csv),{type:"text/csv"}));Object.assign(document.createElement("a"),{href:b,download:`${e.id}-influencers.csv`}).click(),URL.revokeObjectURL(b)}let g={Influencer:h=>I`<div class="person">
      ${Zt(`Select @${h.handle}`,n,h.id)}
      <button class="lines" onClick=${()=>F(e,h,()=>n.remove(h.id))}>
        <b>@${h.handle}</b>
        <small>${[h.name,h.email].filter(Boolean).join(" · ")}</small>
        ${h.needs_check&&I`<small>${Re("pending","Needs a check")} ${h.notes}</small>`}
      </button>
    </div>`,Followers:h=>Pe(h.followers),Tier:h=>h.tier&&Jt(h.tier),Grade:h=>h.grade==="X"?Re("rejected","Do not contact"):h.grade,Category:h=>h.category};function $({influencers:h,total:b}){return b?I`${zt(h,g)}
        <footer class="pager">
          <span class="muted">
            ${je(b,"influencer")}${p>1&&`, page ${r} of ${Pe(p)}`}
          </span>
          <button class="small" disabled=${r===1} onClick=${()=>a({page:r-1})}>
            Previous
          </button>
          <button class="small" disabled=${r>=p} onClick=${()=>a({page:r+1})}>
            Next
          </button>
        </footer>`:Object.keys(l).length?Me("send","Nobody matches","Try a shorter search, or fewer filters."):Me("send","No influencers yet","Import a spreadsheet, or let an agent add them.")}function y(h){let b=(S,M)=>I`<button class="small" onClick=${()=>a({needsCheck:M})}>${S}</button>`,_=({id:S})=>n.ids.length?n.has(S):o.needsCheck,C=m?.influencers.filter(S=>S.needs_check&&_(S)),v=()=>z(e,C,n.clear);return!h&&!o.needsCheck?null:I`<div class="notice row lead ${h?"warn":""}">
      <span>
        ${h?`Nothing goes to ${je(h,"influencer")} until someone answers a note.`:"Every note is answered."}
      </span>
      ${C?.length>0&&I`<button class="small" onClick=${v}>Allow contact with ${C.length}</button>`}
      ${o.needsCheck?b("Show everyone",""):b("Show them","yes")}
    </div>`}function k([{campaigns:h},{categories:b},_]){let C=Object.fromEntries(h.map(({id:X,name:He})=>[X,He])),v=[...b,o.category].filter(Boolean).map(X=>[X,X]),S=I`
      ${n.ids.length>0&&I`<button class="primary" onClick=${()=>Se(e,C,n)}>
          Enrol ${n.ids.length} in a campaign
        </button>`}
      <button onClick=${f}>Export</button>
      <button onClick=${()=>ee(e)}>Add</button>
      <button class=${!n.ids.length&&"primary"} onClick=${()=>De(e)}>
        Import
      </button>`,M=Vt({title:"Influencers",about:"Tick people to enrol them in a campaign.",actions:S},I`
      <div class="row filters">
        ${Qt("Search by name, handle, email or URL",o.search,c("search"))}
        ${R("Tier",o.tier,nn,c("tier"))}
        ${R("Grade",o.grade,on,c("grade"))}
        ${R("Category",o.category,{"":"Any category",...Object.fromEntries(v)},c("category"))}
        ${R("Campaign",o.campaignId,{"":"Any campaign",...C},c("campaignId"))}
        ${o.campaignId&&R("Draft",o.draftStatus,sn,c("draftStatus"))}
        ${o.campaignId&&R("Outcome",o.outcome,an,c("outcome"))}
      </div>
      ${s??$(m)}`);return I`<div class="stack">${y(_.total)}${M}</div>`}return u??k(d)}import{ago as rn,card as ln,confirmDanger as cn,empty as dn,html as x,number as Ue,only as un,openForm as mn,readable as pn,SettingsCard as hn,useRemote as fn}from"../greenroom.js";var Be={required:["address","host","password"],properties:{address:{format:"text",title:"Send from",maxLength:254},host:{},port:{type:"integer",description:"Empty means 587, or 465 for TLS."},security:{enum:["starttls","tls"]},username:{description:"Empty means the address."},password:{format:"password",title:"App password",maxLength:500,description:"It is stored encrypted and never shown."},testTo:{format:"text",title:"Send a test to",maxLength:254,description:"Optional."},imap:{type:"boolean",title:"Read replies and bounces",description:"Only answers to mail that was sent from here are stored. Nothing is marked read."},imapHost:{title:"IMAP server",description:"Empty means the same server."},imapPort:{type:"integer",title:"IMAP port",description:"Empty means 993."}}},ie={gmail:{name:"Gmail",fields:["address","password","testTo","imap"]},smtp:{name:"an SMTP server",fields:Object.keys(Be.properties)},ses:{name:"Amazon SES",fields:["address","testTo"]}};function Xe({workspace:e}){let[t,o]=fn(e,()=>Promise.all([e.read("get_mailbox"),e.get("forms/update_mailbox")])),a=d=>e.act("update_mailbox",Object.fromEntries(Object.entries(d).map(([u,m])=>[u,m??""])));function n(d,u){let{name:m,fields:s}=ie[d],c={...u,imap:!!u?.imapHost},p=s.filter(f=>(c[f]??null)!==null);mn({title:`Connect ${m}`,intro:`The connection is checked before anything is saved. ${u?"The sender name, signature and daily limit stay as they are. Email that was approved for this address does not go from another.":""}`,action:"Connect",schema:un(Be,s),initial:Object.fromEntries(p.map(f=>[f,c[f]])),submit:f=>e.send("PUT","mailbox",{provider:d,...f.values()})})}let r=([d,{name:u}])=>x`<button onClick=${()=>n(d)}>Connect ${u}</button>`,i=()=>cn({title:"Disconnect the mailbox?",text:"Queued email fails at its turn, unless this address is connected again by then. New drafts will be Instagram DMs.",action:"Disconnect",submit:()=>e.send("DELETE","mailbox")});function l([{mailbox:d,sentToday:u,inbox:m},s]){if(!d)return dn("send","No mailbox is connected","Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",x`<div class="row">${Object.entries(ie).map(r)}</div>`);let{address:c,provider:p,host:f,port:g,captured:$,dailyLimit:y}=d;return x`<div class="stack narrow">
      ${ln({title:"Mailbox",actions:x`
            ${d.imapHost&&x`<button onClick=${()=>e.act("check_replies")}>Check for replies</button>`}
            <button onClick=${()=>n(p,d)}>
              ${f?"Change password or server":"Change address"}
            </button>
            <button class="danger" onClick=${i}>Disconnect</button>`},x`<div class="stack">
        ${$&&x`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`}
        ${m?.error&&x`<p class="notice bad">Replies are not being read. ${m.error}</p>`}
        ${pn({from:c,through:f?`${f}:${g}`:ie[p].name,sentToday:`${Ue(u)} of ${Ue(y)}`,replies:d.imapHost?`From ${d.imapHost}, ${m?.checked_at?`read ${rn(m.checked_at)}`:"not read yet"}`:"Not read"})}
      </div>`)}
      <${hn} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${s.input} values=${d} save=${a} />
    </div>`}return o??l(t)}var j={section:"Outreach",icon:"send"},eo=[{...j,path:"influencers",title:"Influencers",view:qe},{...j,path:"campaigns",title:"Campaigns",view:le},{...j,path:"ready",title:"Ready to send",view:be},{...j,path:"waiting",title:"Waiting",view:we},{...j,path:"sent",title:"Sent",view:ye},{...j,path:"failed",title:"Failed",view:ve},{section:"Settings",path:"mailbox",title:"Mailbox",view:Xe}],to=[ke];export{eo as pages,to as reviews};
